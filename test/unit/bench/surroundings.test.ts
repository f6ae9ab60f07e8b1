// The VM that a fork gets, and what is said of the device.
import { expect, test } from 'vitest';
import { warningsIn } from '../../../src/bench/conditions.js';
import { forkOptions } from '../../../src/bench/fork-options.js';

const GIVEN = { heap: '512m', stackSize: '8m', define: ['a=1'], vmArg: ['-verbose:gc'] };

test('jvmArgs apply where ART has their like', () => {
  const { options, leftOut } = forkOptions(GIVEN, 'aot', ['-Da=2', '-Xmx64m', '-Xss2m', '-Xmx4G', '-Xint', '-server']);
  expect(options).toMatchObject({
    heap: '64m',
    define: ['a=1', 'a=2'],
    vmArg: ['-Xss2048k', '-verbose:gc'],
    mode: 'aot',
  });
  expect(leftOut).toEqual(['-Xmx4G (more than --heap 512m)', '-Xint (see --mode interpreter)', '-server']);
});

const COOL_PHONE = 'hardware oriole\nqemu \nThermal Status: 0\n  temperature: 285\nsaver 0\nclock 1803000 1803000\n';

test('a cool phone, and one that answers nothing, get no warning', () => {
  expect(warningsIn(COOL_PHONE, 'Pixel_6')).toEqual([]);
  expect(warningsIn('hardware \nqemu \nsaver \n', 'Phone')).toEqual([]);
});

test.each([
  ['oriole', 'ranchu', 'an emulator'],
  ['qemu ', 'qemu 1', 'an emulator'],
  ['Status: 0', 'Status: 2', 'thermal status moderate'],
  ['285', '412', 'is hot'],
  ['saver 0', 'saver 1', 'Battery Saver'],
  ['clock 1803000', 'clock 1401000', 'below its top speed'],
  ['saver 0', 'another run', 'another artrun'],
  ['saver 0', 'compiling', 'dex2oat'],
])('%s as %s is warned of', (usual, other, warning) => {
  expect(warningsIn(COOL_PHONE.replace(usual, other), 'Pixel_6')).toEqual([expect.stringContaining(warning)]);
});
