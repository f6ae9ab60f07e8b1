// artrun's reading of what the real AndroidJUnitRunner prints, against ddmlib's.
import { execa } from 'execa';
import { beforeAll, describe, expect, inject, test } from 'vitest';
import { APP, notesApks, RUNNER } from '../fixtures/instrumentation/apks.js';
import { readByArtrun, readByDdmlib } from '../fixtures/instrumentation/parsers.js';
import { hasVirtualDevice, useDevice } from '../support/device.js';

const FINISHING = ['TemplateTest', 'VerdictsTest', 'SetUpTest', 'IgnoredTest', 'InvalidTest', 'NoSuchTest'];
const DYING = ['CrashTest', 'CrashTest#c_segfaults', 'CrashTest#d_exits', 'RowsTest'];

const verdictsOf = ({ tests }) => tests.map(({ name, how }) => `${name} ${how}`);
const linesOf = (output) => output.match(/.*\n/g);

describe.runIf(hasVirtualDevice)('the output of am instrument', () => {
  const device = useDevice();
  const outputs = {};
  const all = (names) => names.map((name) => outputs[name]);

  beforeAll(async () => {
    const apks = await notesApks();
    for (const name of ['app', 'tests']) {
      await execa(inject('adb'), ['-s', device.serial, 'push', apks[name], '/data/local/tmp'], { timeout: 30_000 });
      expect(await device.shell(`pm install -t /data/local/tmp/${name}.apk`)).toBe('Success');
    }
    for (const name of [...FINISHING, ...DYING, 'TearDownTest', 'PosingTest']) {
      outputs[name] = `${await device.shell(`am instrument -w -r -e class '${APP}.${name}' ${RUNNER}`)}\n`;
    }
    outputs.refused = `${await device.shell(`am instrument -w -r ${APP}/NoRunner`)}\n`;
  });

  test('gives the verdicts and traces of ddmlib, in whatever pieces it arrives', async () => {
    for (const [index, theirs] of (await readByDdmlib(all(FINISHING))).entries()) {
      const ours = readByArtrun(outputs[FINISHING[index]]);
      expect(readByArtrun(outputs[FINISHING[index]], 1)).toEqual(ours);
      expect(ours.tests.length).toBeGreaterThan(0);
      expect(ours.isBroken).toBe(theirs.isBroken);
      const tests = theirs.tests.map((each) => ({ ...each, name: each.name.replace('#initializationError', '#null') }));
      expect(ours.tests).toEqual(tests);
    }
  });

  test('blames a crash or a refusal as ddmlib does', async () => {
    const names = [...DYING, 'refused'];
    const theirs = await readByDdmlib(all(names));
    const ours = all(names).map((output) => readByArtrun(output));
    expect(ours.map(verdictsOf)).toEqual(theirs.map(verdictsOf));
    expect(theirs.map(({ isBroken }) => isBroken)).toEqual(names.map(() => true));
    expect(ours.map(({ end }) => end.how)).toEqual([...DYING.map(() => 'died'), 'refused']);
  });

  test('cut after any line, has the verdicts of ddmlib, and is never finished', async () => {
    const cuts = all(['TemplateTest', 'VerdictsTest', 'RowsTest'])
      .map(linesOf)
      .flatMap((lines) => lines.map((_, count) => lines.slice(0, count).join('')));
    const theirs = await readByDdmlib(cuts);
    const ours = cuts.map((cut) => readByArtrun(cut));
    expect(ours.map(verdictsOf)).toEqual(theirs.map(verdictsOf));
    expect(ours.filter(({ isBroken }) => !isBroken)).toEqual([]);
  });

  test('cut at any byte, passes no test that ddmlib does not, and is never finished', async () => {
    const cuts = [...outputs.TemplateTest].map((_, length) => outputs.TemplateTest.slice(0, length));
    for (const [index, theirs] of (await readByDdmlib(cuts)).entries()) {
      const ours = readByArtrun(cuts[index]);
      expect(ours.isBroken).toBe(true);
      expect(verdictsOf(theirs)).toEqual(
        expect.arrayContaining(verdictsOf(ours).filter((it) => it.endsWith('passed'))),
      );
    }
  });

  test.each(['VerdictsTest', 'SetUpTest', 'TearDownTest', 'PosingTest', 'CrashTest'])(
    'of %s stays red with any line lost, doubled, or turned into the code of a pass',
    (name) => {
      const lines = linesOf(outputs[name]);
      const garbled = lines.flatMap((line, index) =>
        [[], [line, line], ['INSTRUMENTATION_STATUS_CODE: 0\n']].map((others) =>
          lines.toSpliced(index, 1, ...others).join(''),
        ),
      );
      expect([outputs[name], ...garbled].findIndex((output) => readByArtrun(output).isGreen)).toBe(-1);
    },
  );
});
