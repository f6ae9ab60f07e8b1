// Times whole commands on one device, and refuses a time whose command did not do its job.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLI } from '../../scripts/support/script.js';
import { findAdb } from '../../src/adb/program.js';
import { sleep } from '../../src/core/time.js';

const LIMIT_MS = 15 * 60_000;
const POLL_MS = 200;

export class Stopwatch {
  readonly serial: string;
  /** Where the commands run. */
  readonly folder = mkdtempSync(join(tmpdir(), 'artrun-bench-'));
  readonly #adb = findAdb();

  constructor(serial: string) {
    this.serial = serial;
  }

  adb(words: string[], expected = /^/): number {
    return this.time(this.#adb, ['-s', this.serial, ...words], expected);
  }

  /** `expected` is matched against the summary, without the commas in its numbers. */
  artrunTest(words: string[], expected: RegExp): number {
    return this.time(process.execPath, [CLI, 'test', '-s', this.serial, ...words], expected);
  }

  /** Waits for the dex2oat that a run leaves at work, which would slow whatever is timed next. */
  async deviceIsIdle(): Promise<void> {
    const listing = (): string => this.#run(this.#adb, ['-s', this.serial, 'shell', 'ps -A -o S,NAME']).stdout;
    do await sleep(POLL_MS);
    while (/^[^Z] +(timeout|dex2oat)/m.test(listing()));
  }

  close(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  time(program: string, words: string[], expected: RegExp): number {
    const start = performance.now();
    const { stdout, stderr } = this.#run(program, words);
    const seconds = (performance.now() - start) / 1000;
    if (expected.test(stdout.replace(/(?<=\d),(?=\d)/g, ''))) return seconds;
    throw new Error(`${words.join(' ')} did not print ${expected}:\n${stdout.slice(-2000)}${stderr.slice(-2000)}`);
  }

  #run(program: string, words: string[]): { stdout: string; stderr: string } {
    return spawnSync(program, words, { cwd: this.folder, encoding: 'utf8', timeout: LIMIT_MS, maxBuffer: Infinity });
  }
}

/** The commands take turns, so that a change in the machine's load meets them all. The first round is not counted. */
export async function medians<Name extends string>(
  rounds: number,
  commands: Record<Name, () => number | Promise<number>>,
): Promise<Record<Name, number>> {
  const names = Object.keys(commands) as Name[];
  const times = names.map((): number[] => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, name] of names.entries()) times[index]?.push(await commands[name]());
  }
  const middles = times.map((each) => each.slice(1).sort((a, b) => a - b)[rounds >> 1]);
  return Object.fromEntries(names.map((name, index) => [name, middles[index]])) as Record<Name, number>;
}
