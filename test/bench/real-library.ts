// A library under --maven against `mvn -o test`: cold, with nothing changed, and from a saved file in watch mode.
import { randomUUID } from 'node:crypto';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { globSync } from 'tinyglobby';
import { CLI } from '../../scripts/support/script.js';
import { writeFiles } from '../../scripts/support/toolchain.js';
import type { RunEvent } from '../../src/events/events.js';
import { checkOut } from '../conformance/projects/checkout.js';
import type { Library } from '../conformance/projects/libraries.js';
import { ratio, type Figure } from './figure.js';
import { medians, type Stopwatch } from './stopwatch.js';

interface Subject extends Pick<Library, 'name' | 'source'> {
  module: string;
  mavenConfig: string;
  fewestTests: number;
  /** A class, and a text in one of its methods. */
  edit: [className: string, text: string];
}

export const COLLECTIONS: Subject = {
  name: 'Commons Collections',
  source: { maven: 'org.apache.commons:commons-collections4:4.4' },
  module: '.',
  // Its own version of the bundle plugin fails on JDK 17, and RAT would object to this file.
  mavenConfig: '-Dcommons.felix.version=5.1.8\n-Drat.skip\n',
  fewestTests: 10_000,
  edit: ['org/apache/commons/collections4/ListUtils', '"Size must be greater than 0"'],
};

export const JSOUP: Subject = {
  name: 'jsoup',
  source: { debian: 'jsoup' },
  module: '.',
  mavenConfig: '',
  fewestTests: 1000,
  edit: ['org/jsoup/parser/TokenQueue', '"Queue did not match expected sequence"'],
};

const LIMIT_MS = 15 * 60_000;
const ROUNDS = 3;

export async function* realLibrary(watch: Stopwatch, subject: Subject): AsyncGenerator<Figure> {
  // Each has a copy, so that neither finds the other's work done or undone.
  const original = await checkOut({ ...subject, shows: '' });
  const [ofArtrun = '', ofMaven = ''] = ['artrun', 'maven'].map((name) => {
    cpSync(original, join(watch.folder, name), { recursive: true });
    writeFiles(join(watch.folder, name), { '.mvn/maven.config': subject.mavenConfig });
    return join(watch.folder, name, subject.module);
  });
  const run = { timeout: LIMIT_MS, reject: false, env: { ARTRUN_CACHE_DIR: join(watch.folder, 'cache') } };
  const words = [CLI, 'test', '--maven', '.', '--serial', watch.serial];
  const artrun = (): Promise<number> =>
    secondsOf(watch, async () => {
      const { stdout, stderr } = await execa(process.execPath, words, { ...run, cwd: ofArtrun });
      expectTests(/([\d,]+) passed.* in /.exec(stdout)?.[1], subject.fewestTests, stdout + stderr);
    });
  const maven = (flags = ['-o'], fewest = subject.fewestTests): Promise<number> =>
    secondsOf(watch, async () => {
      const { stdout } = await execa('mvn', ['-B', ...flags, 'test'], { ...run, cwd: ofMaven });
      expectTests(/Tests run: (\d+), Failures: \d+, Errors: \d+, Skipped: \d+$/m.exec(stdout)?.[1], fewest, stdout);
    });

  await maven([]);
  const cold = await medians(ROUNDS, {
    async artrun() {
      await execa(process.execPath, [CLI, 'clean', '--serial', watch.serial], { ...run, reject: true, cwd: ofArtrun });
      for (const folder of ['target', '.artrun']) rmSync(join(ofArtrun, folder), { recursive: true, force: true });
      return artrun();
    },
    maven: () => (rmSync(join(ofMaven, 'target'), { recursive: true }), maven()),
  });
  yield ratio(`${subject.name}, cold`, cold.artrun, ['mvn -o test', cold.maven], 1);
  const unchanged = await medians(ROUNDS, { artrun, maven });
  yield ratio(`${subject.name}, nothing changed`, unchanged.artrun, ['mvn -o test', unchanged.maven], 0.75);

  const users = testsThatName(subject.edit[0], join(ofMaven, 'target', 'test-classes'));
  const watching = execa(process.execPath, [...words, '--watch', '--reporter', 'json'], {
    ...run,
    cwd: ofArtrun,
    buffer: { stdout: false },
  });
  const lines = watching[Symbol.asyncIterator]();
  const until = async (isLast: (event: RunEvent) => boolean): Promise<void> => {
    for (let line; !(line = await lines.next()).done;) {
      if (/"(run|class)-finished"/.test(line.value) && isLast(JSON.parse(line.value) as RunEvent)) return;
    }
    throw new Error('artrun stopped watching');
  };
  const isOver = (event: RunEvent): boolean => event.type === 'run-finished';
  try {
    await until(isOver);
    const edited = await medians(ROUNDS, {
      async artrun() {
        const waiting = new Set(users);
        const seconds = await secondsOf(watch, () => {
          edit(subject, original, ofArtrun);
          return until((event) => {
            if (event.type !== 'class-finished') throw new Error(`${[...waiting].join(', ')} did not run`);
            return waiting.delete(event.className) && waiting.size === 0;
          });
        });
        await until(isOver);
        return seconds;
      },
      maven: () => (edit(subject, original, ofMaven), maven(['-o', `-Dtest=${users.join(',')}`], users.length)),
    });
    yield ratio(`${subject.name}, a save`, edited.artrun, ['mvn -o test -Dtest=', edited.maven], 0.3);
  } finally {
    watching.stdin.end('q');
    await lines.return?.();
  }
}

function testsThatName(className: string, folder: string): string[] {
  return globSync('**/*Test.class', { cwd: folder, ignore: ['**/Abstract*', '**/*$*'] })
    .filter((file) => new RegExp(`${className}\\W`).test(readFileSync(join(folder, file), 'latin1')))
    .map((file) => file.replace(/\.class$/, '').replaceAll('/', '.'));
}

/** New text each time, so that no cache has seen its class. */
function edit({ module, edit: [className, text] }: Subject, original: string, copy: string): void {
  const file = `src/main/java/${className}.java`;
  const source = readFileSync(join(original, module, file), 'latin1');
  if (!source.includes(text)) throw new Error(`${file} lacks ${text}`);
  writeFileSync(join(copy, file), source.replace(text, `"${randomUUID()}"`), 'latin1');
}

/** A few of its tests fail on either VM, so a status says little. */
function expectTests(counted: string | undefined, fewest: number, output: string): void {
  if (Number(counted?.replaceAll(',', '')) >= fewest) return;
  throw new Error(`fewer than ${fewest} tests ran:\n${output.slice(-2000)}`);
}

async function secondsOf(watch: Stopwatch, command: () => Promise<void>): Promise<number> {
  await watch.deviceIsIdle();
  const start = performance.now();
  await command();
  return (performance.now() - start) / 1000;
}
