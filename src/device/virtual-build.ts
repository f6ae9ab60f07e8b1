// Runs the virtual device's build script, with a count of what it has compiled.
import { join } from 'node:path';
import { execa } from 'execa';
import { globSync } from 'tinyglobby';
import { packageFile } from '../core/package-root.js';
import { virtualDeviceHome } from '../core/virtual-home.js';
import { count } from '../core/words.js';

const TERMINAL_MS = 1000;
const LOG_MS = 30_000;
const CLEAR_LINE = '\r\x1b[K';

/** False if it fails. Stdin and stdout belong to the program that is about to run; sudo asks on the terminal itself. */
export async function runDeviceBuild(signal?: AbortSignal): Promise<boolean> {
  const counter = new ObjectCounter(join(virtualDeviceHome(), 'work', 'obj'), process.stderr);
  const build = execa('bash', [packageFile('virtual-device', 'build')], {
    stdin: 'ignore',
    buffer: false,
    reject: false,
    cancelSignal: signal,
  });
  // The script's children may outlive it and hold the pipes open.
  const stopReading = (): void => [build.stdout, build.stderr].forEach((stream) => stream.destroy());
  signal?.addEventListener('abort', stopReading);
  for (const stream of [build.stdout, build.stderr]) stream.on('data', (chunk: Buffer) => counter.print(chunk));
  const timer = setInterval(() => counter.show(), counter.isLive ? TERMINAL_MS : LOG_MS);
  const { failed } = await build;
  clearInterval(timer);
  signal?.removeEventListener('abort', stopReading);
  counter.print('');
  return !failed;
}

/** On a terminal one line is redrawn, and a log gets a line each time. */
export class ObjectCounter {
  readonly isLive: boolean;
  readonly #folder: string;
  readonly #stream: Pick<NodeJS.WriteStream, 'write' | 'isTTY'>;
  #objects: number;
  #isShown = false;

  constructor(folder: string, stream: Pick<NodeJS.WriteStream, 'write' | 'isTTY'>) {
    [this.#folder, this.#stream] = [folder, stream];
    this.isLive = stream.isTTY && process.env.TERM !== 'dumb';
    this.#objects = this.#count(); // Those of a build that was cut short are about to be removed.
  }

  show(): void {
    const [before, objects] = [this.#objects, this.#count()];
    this.#objects = objects;
    if (objects === before || objects === 0) return;
    const line = `  ${count(objects, 'native source')} compiled`;
    this.#stream.write(this.isLive ? CLEAR_LINE + line : `${line}\n`);
    this.#isShown = this.isLive;
  }

  print(text: string | Buffer): void {
    if (this.#isShown) this.#stream.write(CLEAR_LINE);
    this.#isShown = false;
    this.#stream.write(text);
  }

  #count(): number {
    return globSync('**/*.o', { cwd: this.#folder }).length;
  }
}
