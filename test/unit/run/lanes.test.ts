import { expect, test } from 'vitest';
import { adviceOnJobs, lanesOn } from '../../../src/run/steps/lanes.js';

const device = (cpus, megabytes) => ({
  ask: () => Promise.resolve(`Cpus_allowed:\tff\nCpus_allowed_list:\t${cpus}\nMemAvailable: ${megabytes * 1024} kB\n`),
});

test.each([
  [{ jobs: 'auto' }, '0-7', 8000, 8],
  [{ jobs: 'auto' }, '0,2-3', 8000, 3],
  [{ jobs: 'auto' }, '0-7', 1000, 3],
  [{ jobs: 'auto' }, '0-7', 10, 1],
  [{ jobs: 1, forks: 4 }, '0-7', 8000, 4],
  [{ jobs: 1, forks: 4 }, '0-1', 8000, 2],
  [{ jobs: 1, forks: 0 }, '0-7', 8000, 1],
  [{ jobs: 5 }, '0', 10, 5],
])('%j on the cores %s with %i MB free is %i VMs', async (options, cpus, megabytes, vms) => {
  const lanes = await lanesOn(device(cpus, megabytes), [{ id: 'a', options: { heap: '512m', ...options } }]);
  expect(lanes.get('a')).toBe(vms);
});

test.each([
  [[10, 10, 10, 10], '0-1', ['--jobs auto would save about 20 of 40 s, with 2 VMs at once']],
  [[10, 10, 10, 10], '0', []],
  [[60, 5, 5], '0-7', []],
  [[1, 1, 1], '0-7', []],
])('classes of %j seconds on the cores %s get the advice %j', async (seconds, cpus, advice) => {
  const durations = seconds.map((each) => each * 1000);
  expect(await adviceOnJobs(device(cpus, 8000), durations, '512m')).toEqual(advice);
});
