// A resident JVM for javac, d8 and the transforms. It starts when first needed, and again if it has died.
import type { Jdk } from './jdk.js';
import type { ToolTerms } from './run-tool.js';
import { ToolServer, type Reply, type Row, type Tool } from './tool-server.js';

export class WarmCompiler {
  #server: ToolServer | undefined;
  #jdkHome: string | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #isClosed = false;
  #hasBeenAsked = false;

  get isCold(): boolean {
    return !this.#hasBeenAsked;
  }

  /** An aborted request is left to finish, since that is quicker than warming up another JVM. */
  run(jdk: Jdk, tool: Tool, details: string[], rows: Row[], { signal, isBesideBuild }: ToolTerms = {}): Promise<Reply> {
    this.#hasBeenAsked = true;
    const reply = this.#queue.then(async () => {
      signal?.throwIfAborted();
      return (await this.#serverFor(jdk, isBesideBuild)).ask(tool, details, rows);
    });
    this.#queue = reply.catch(() => {});
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(signal?.reason as Error);
      signal?.addEventListener('abort', abort);
      reply.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#server?.stop();
  }

  async #serverFor(jdk: Jdk, isBesideBuild?: boolean): Promise<ToolServer> {
    if (!this.#isClosed && !(this.#server?.isUsable && this.#jdkHome === jdk.home)) {
      await this.#server?.stop();
      [this.#server, this.#jdkHome] = [await ToolServer.start(jdk, isBesideBuild), jdk.home];
    }
    if (this.#server !== undefined && !this.#isClosed) return this.#server;
    await this.#server?.stop();
    throw new Error('the compiler has been closed');
  }
}
