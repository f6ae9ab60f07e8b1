// Commons Collections under --maven against `mvn -o test`: with nothing changed, and from a saved file in watch mode.
import { randomUUID } from 'node:crypto';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { CLI } from '../../scripts/support/script.js';
import { writeFiles } from '../../scripts/support/toolchain.js';
import type { RunEvent } from '../../src/events/events.js';
import { checkOut } from '../conformance/projects/checkout.js';
import { ratio, type Figure } from './figure.js';
import type { Stopwatch } from './stopwatch.js';

const LIBRARY = { name: 'collections', source: { maven: 'org.apache.commons:commons-collections4:4.4' }, shows: '' };
/** Its own version of the bundle plugin fails on JDK 17, and RAT would object to this file. */
const MAVEN_CONFIG = '-Dcommons.felix.version=5.1.8\n-Drat.skip\n';
const EDITED = 'src/main/java/org/apache/commons/collections4/ListUtils.java';
const EDITED_LINE = '"Size must be greater than 0"';
const FEWEST_TESTS = 10_000;
/** Enough to fetch, compile and dex everything. */
const WARM_UP = 'ListUtilsTest';
const LIMIT_MS = 15 * 60_000;

export async function* realLibrary(watch: Stopwatch): AsyncGenerator<Figure> {
  // Each has a copy, so that neither finds the other's work done or undone.
  const [ofArtrun, ofMaven] = [join(watch.folder, 'artrun'), join(watch.folder, 'maven')];
  const original = await checkOut(LIBRARY);
  for (const copy of [ofArtrun, ofMaven]) {
    cpSync(original, copy, { recursive: true });
    writeFiles(copy, { '.mvn/maven.config': MAVEN_CONFIG });
  }
  const words = [CLI, 'test', '--maven', '.', '--serial', watch.serial];
  const artrun = async (): Promise<void> => {
    const { stdout, stderr } = await execa(process.execPath, words, {
      cwd: ofArtrun,
      timeout: LIMIT_MS,
      reject: false,
    });
    expectTests(/([\d,]+) passed.* in /.exec(stdout)?.[1], stdout + stderr);
  };
  const maven = async (): Promise<void> => {
    const { stdout } = await execa('mvn', ['-B', '-o', 'test'], { cwd: ofMaven, timeout: LIMIT_MS, reject: false });
    expectTests(/Tests run: (\d+), Failures: \d+, Errors: \d+, Skipped: \d+$/m.exec(stdout)?.[1], stdout);
  };

  await execa('mvn', ['-B', '-q', 'test', `-Dtest=${WARM_UP}`], { cwd: ofMaven, timeout: LIMIT_MS });
  // A build that had to download a library runs once more.
  for (let round = 0; round < 2; round++) {
    await execa(process.execPath, [...words, WARM_UP], { cwd: ofArtrun, timeout: LIMIT_MS });
  }
  const [unchanged, byMaven] = [await secondsOf(watch, artrun), await secondsOf(watch, maven)];
  yield ratio('A real library, nothing changed', unchanged, ['mvn -o test', byMaven], 0.75);

  const watching = execa(process.execPath, [...words, '--watch', '--reporter', 'json'], {
    cwd: ofArtrun,
    timeout: LIMIT_MS,
    buffer: { stdout: false },
  });
  const lines = watching[Symbol.asyncIterator]();
  const lastVerdict = async (): Promise<void> => {
    for (let line; !(line = await lines.next()).done;) {
      const event = line.value.includes('"run-finished"') ? (JSON.parse(line.value) as RunEvent) : undefined;
      if (event?.type === 'run-finished') return expectTests(event.stopped ? 0 : event.totals.passed, line.value);
    }
    throw new Error('artrun stopped watching');
  };
  const afterEditOf = (copy: string, finish: () => Promise<void>) => (): Promise<void> => {
    // New text each time, so that no cache has seen its class.
    const text = readFileSync(join(original, EDITED), 'latin1');
    if (!text.includes(EDITED_LINE)) throw new Error(`${EDITED} lacks ${EDITED_LINE}`);
    writeFileSync(join(copy, EDITED), text.replace(EDITED_LINE, `"${randomUUID()}"`), 'latin1');
    return finish();
  };
  try {
    await lastVerdict();
    const edited = await secondsOf(watch, afterEditOf(ofArtrun, lastVerdict));
    const afterEdit = await secondsOf(watch, afterEditOf(ofMaven, maven));
    yield ratio('The same, from a save to the last verdict', edited, ['mvn -o test', afterEdit], 0.4);
  } finally {
    watching.stdin.end('q');
    await lines.return?.();
  }
}

/** A few of its tests fail on either VM, so a status says little. */
function expectTests(counted: string | number | undefined, output: string): void {
  if (Number(String(counted).replaceAll(',', '')) >= FEWEST_TESTS) return;
  throw new Error(`fewer than ${FEWEST_TESTS} tests ran:\n${output.slice(-2000)}`);
}

/** Once, since each command takes tens of seconds. */
async function secondsOf(watch: Stopwatch, command: () => Promise<void>): Promise<number> {
  await watch.deviceIsIdle();
  const start = performance.now();
  await command();
  return (performance.now() - start) / 1000;
}
