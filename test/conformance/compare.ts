// Holds artrun's verdicts on a suite against those of plain JUnit on the same device.
import { plainOnDevice } from './plain-junit.js';
import type { PreparedSuite } from './prepare.js';
import { differences, type Difference, type Verdict } from './verdicts.js';

export interface Comparison {
  /** artrun is on the left, and plain JUnit on the right. */
  faults: Difference[];
  /** Differences that plain JUnit also has with itself: it gave artrun's verdicts in another run. */
  unsteady: Difference[];
}

export async function compareWithJUnit(
  suite: PreparedSuite,
  serial: string,
  byArtrun: Verdict[],
  byJUnit: Verdict[],
  reruns = 10,
): Promise<Comparison> {
  const all = differences(byArtrun, byJUnit);
  let faults = all;
  // A test that one side lacks is never put down to chance.
  const mayBeChance = ({ left, right }: Difference): boolean => left.length === right.length;
  for (let rerun = 0; rerun < reruns && faults.some(mayBeChance); rerun++) {
    const classes = [...new Set(faults.filter(mayBeChance).map(({ className }) => className))];
    const still = differences(byArtrun, await plainOnDevice({ ...suite, classes }, serial));
    const differsStill = ({ className, method }: Difference): boolean =>
      still.some((each) => each.className === className && each.method === method);
    faults = faults.filter((fault) => !mayBeChance(fault) || differsStill(fault));
  }
  return { faults, unsteady: all.filter((each) => !faults.includes(each)) };
}
