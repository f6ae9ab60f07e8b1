// One running JVM of src/java/tools/tool-server/ToolServer.java, which describes the messages.
import { spawn } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { cachedFolder, makeScratchFolder } from '../../core/cache.js';
import { UserError } from '../../core/errors.js';
import { hashFile, hashValue } from '../../core/hash.js';
import { packageFile } from '../../core/package-root.js';
import { isFolder } from '../files.js';
import { javaEnvironment, type Jdk } from './jdk.js';
import { giveWay, runTool } from './run-tool.js';

export type Row = (string | Buffer)[];

export type Tool = 'javac' | 'd8' | 'class';

export interface Reply {
  ok: boolean;
  output: string;
  rows: Buffer[][];
}

export function toolServerSources(): string[] {
  const folder = packageFile('src', 'java', 'tools', 'tool-server');
  return readdirSync(folder)
    .filter((name) => name.endsWith('.java'))
    .map((name) => join(folder, name));
}

export class ToolServer {
  readonly #folder = makeScratchFolder();
  readonly #process;
  readonly #lines: AsyncIterator<string>;
  readonly #ended: Promise<void>;
  #complaints = '';
  #isRunning = true;

  static async start(jdk: Jdk, isBesideBuild?: boolean): Promise<ToolServer> {
    const sources = toolServerSources();
    const classes = await cachedFolder('tool-server', hashValue([jdk, sources.map(hashFile)]), async (draft) => {
      const args = ['-J-XX:TieredStopAtLevel=1', '-d', draft, ...sources];
      const { ok, output } = await runTool({ isBesideBuild }, jdk.javac, args, { env: javaEnvironment(jdk) });
      if (!ok) throw new UserError(`the JDK in ${jdk.home} does not work:\n${output}`, 'install JDK 17 or later');
    });
    const server = new ToolServer(jdk, classes);
    if (isBesideBuild) giveWay(server.#process.pid);
    return server;
  }

  private constructor(jdk: Jdk, classes: string) {
    // Builds are short, so the optimising JIT costs more than it gains.
    const tuning = ['-XX:TieredStopAtLevel=1', '-XX:ReservedCodeCacheSize=128m', '-Xms128m'];
    const args = [...tuning, `-Djava.io.tmpdir=${this.#folder}`, '-cp', classes, 'ToolServer'];
    this.#process = spawn(jdk.java, args, { env: { ...process.env, ...javaEnvironment(jdk) }, windowsHide: true });
    this.#lines = createInterface(this.#process.stdout)[Symbol.asyncIterator]();
    const complain = (text: unknown): void =>
      void (this.#complaints = (this.#complaints + String(text)).slice(-10_000));
    this.#process.stderr.on('data', complain);
    this.#process.on('error', complain);
    this.#process.stdin.on('error', () => {}); // The missing reply tells of its death.
    this.#ended = new Promise((resolve) => {
      this.#process.on('close', () => {
        this.#isRunning = false;
        rmSync(this.#folder, { recursive: true, force: true, maxRetries: 3 });
        resolve();
      });
    });
  }

  /** False also once the cache has been emptied under it. */
  get isUsable(): boolean {
    return this.#isRunning && isFolder(this.#folder);
  }

  /** One request at a time. */
  async ask(tool: Tool, details: string[], rows: Row[]): Promise<Reply> {
    const replyFile = join(this.#folder, 'reply');
    this.#process.stdin.write(encode([[tool, replyFile, ...details], ...rows]));
    for (let line; !(line = await this.#lines.next()).done;) {
      if (!line.value.endsWith('artrun-replied')) continue;
      const [[outcome, output] = [], ...rest] = decode(readFileSync(replyFile));
      return { ok: String(outcome) === 'ok', output: String(output).trimEnd(), rows: rest };
    }
    await this.#ended;
    return {
      ok: false,
      output: `the JVM that runs ${tool} ended unexpectedly\n${this.#complaints}`.trimEnd(),
      rows: [],
    };
  }

  stop(): Promise<void> {
    this.#process.kill('SIGKILL');
    return this.#ended;
  }
}

function encode(rows: Row[]): Buffer {
  const count = (value: number): Buffer => {
    const bytes = Buffer.allocUnsafe(4);
    bytes.writeInt32BE(value);
    return bytes;
  };
  const cell = (value: string | Buffer): Buffer[] => {
    const bytes = typeof value === 'string' ? Buffer.from(value) : value;
    return [count(bytes.length), bytes];
  };
  return Buffer.concat([count(rows.length), ...rows.flatMap((row) => [count(row.length), ...row.flatMap(cell)])]);
}

function decode(message: Buffer): Buffer[][] {
  let at = 0;
  const take = (length: number): Buffer => message.subarray(at, (at += length));
  const count = (): number => take(4).readInt32BE();
  return Array.from({ length: count() }, () => Array.from({ length: count() }, () => take(count())));
}
