// npm run stress [SEED]: 1,000 tests with 50 seeded faults, on an open and a locked virtual device.
// It fails unless every test has its one right verdict.
import { UserError } from '../src/core/errors.js';
import { startVirtualDevice } from '../src/device/virtual.js';
import type { RunEvent, Verdict } from '../src/events/events.js';
import { seeded } from '../test/fixtures/crash/synthetic.js';
import { faultsApk } from './support/faults.js';
import { setUp, TEST_TOOLS } from './support/machine.js';
import { measuredCli } from './support/measured-cli.js';
import { runScript } from './support/script.js';
import type { Files } from './support/toolchain.js';

const [CLASSES, TESTS_PER_CLASS, FAULTS] = [40, 25, 50];
const VERDICT_OF_FAULT: Record<string, Verdict> = {
  ...{ segv: 'crashed', abort: 'crashed', kill: 'crashed', exit: 'crashed', halt: 'crashed', nativeExit: 'crashed' },
  ...{ hang: 'timed-out', nativeHang: 'timed-out', freeze: 'timed-out', fail: 'failed' },
};
const JUPITER = 'import org.junit.jupiter.api.*;';
const ORDERED = `${JUPITER} @TestMethodOrder(MethodOrderer.MethodName.class) @TestInstance(TestInstance.Lifecycle.PER_CLASS)`;
const HEADS = [ORDERED, JUPITER, 'import org.junit.*;', `${JUPITER} @Timeout(600)`];

/** A test of an ordered class fails unless all that should have run before it did, so a wrong replay shows. */
function generate(seed: number): { sources: Files; expected: string[] } {
  const random = seeded(seed);
  const kinds = Object.keys(VERDICT_OF_FAULT);
  const faults = new Map<number, string | undefined>();
  while (faults.size < FAULTS) faults.set(random(CLASSES * TESTS_PER_CLASS), kinds[faults.size % kinds.length]);
  const sources: Files = {};
  const expected: string[] = [];
  for (let index = 0; index < CLASSES; index++) {
    const head = HEADS[index % HEADS.length];
    let survivors = 0;
    const methods = Array.from({ length: TESTS_PER_CLASS }, (_, number) => {
      const [name, fault] = [`test${100 + number}`, faults.get(index * TESTS_PER_CLASS + number)];
      expected.push(`faults.Stress${index}#${name} ${fault ? VERDICT_OF_FAULT[fault] : 'passed'}`);
      const check = head === ORDERED ? `if (ran++ != ${survivors}) throw new Error("wrong replay");` : '';
      if (fault === undefined || fault === 'fail') survivors++;
      return `@Test public void ${name}() { ${check} ${fault ? `Faults.${fault}();` : ''} }`;
    });
    sources[`faults/Stress${index}.java`] =
      `package faults; ${head} public class Stress${index} { int ran; ${methods.join('\n')} }`;
  }
  return { sources, expected };
}

/** `+` marks a verdict that should not be there, and `-` one that is missing. */
function differences(events: string, expected: string[]): string[] {
  const missing = new Set(expected);
  const wrong = events.split('\n').flatMap((line) => {
    const event = JSON.parse(line) as RunEvent;
    if (event.type !== 'test-finished') return [];
    const { className, name, verdict, reason = '' } = event.result;
    return missing.delete(`${className}#${name} ${verdict}`) ? [] : [`+ ${className}#${name} ${verdict} ${reason}`];
  });
  return [...wrong, ...[...missing].map((line) => `- ${line}`)];
}

await runScript(async () => {
  const seed = Number(process.argv[2] ?? 1);
  if (!Number.isInteger(seed)) throw new UserError(`${process.argv[2]} is no seed`, 'give a whole number');
  await setUp(TEST_TOOLS, true);
  const { sources, expected } = generate(seed);
  const apk = await faultsApk(sources);
  let status = 0;
  for (const kind of ['open', 'locked']) {
    const { serial, stop } = await startVirtualDevice(kind === 'locked' ? ['--locked'] : []);
    const words = ['test', '-s', serial, '--apk', apk, '--timeout', '2', '--reporter', 'json'];
    const { stdout, seconds } = await measuredCli(words).finally(stop);
    const wrong = differences(stdout, expected);
    const outcome = wrong.length === 0 ? 'every verdict is right' : `wrong verdicts:\n${wrong.join('\n')}`;
    console.log(`${kind} device, seed ${seed}: ${expected.length} tests in ${seconds.toFixed(0)} s, ${outcome}`);
    if (wrong.length > 0) status = 1;
  }
  return status;
});
