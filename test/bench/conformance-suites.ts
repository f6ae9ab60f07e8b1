// Each conformance suite through artrun, against plain JUnit on the same device.
import { plainOnDevice } from '../conformance/plain-junit.js';
import { prepare } from '../conformance/prepare.js';
import { SUITES } from '../conformance/suites.js';
import { throughArtrun } from '../conformance/through-artrun.js';
import { ratio, type Figure } from './figure.js';
import type { Stopwatch } from './stopwatch.js';

export async function* conformanceSuite(watch: Stopwatch, name: string): AsyncGenerator<Figure> {
  for (const suite of SUITES.filter((each) => each.name === name)) {
    const prepared = await prepare(suite, /./);
    const plain = await timed(() => plainOnDevice(prepared, watch.serial));
    const artrun = await timed(() => throughArtrun(prepared, watch.serial, 'auto'));
    if (artrun.verdicts !== plain.verdicts) {
      throw new Error(`${suite.library} has ${artrun.verdicts} verdicts by artrun, and ${plain.verdicts} by JUnit`);
    }
    yield ratio(suite.library, artrun.seconds, ['plain JUnit', plain.seconds], 1.05);
  }
}

async function timed(run: () => Promise<unknown[]>): Promise<{ verdicts: number; seconds: number }> {
  const start = performance.now();
  const { length } = await run();
  return { verdicts: length, seconds: (performance.now() - start) / 1000 };
}
