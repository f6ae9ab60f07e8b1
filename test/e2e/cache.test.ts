// A cache is never the truth: whatever happens to the host's or the device's, the verdicts stay the same.
import { readdirSync, rmSync, statSync, truncateSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { DEVICE_CACHE, DEVICE_HOME } from '../../src/device/session.js';
import { parseProbe, PROBE_SCRIPT } from '../../src/device/probe.js';
import { planCompilation } from '../../src/device/compile.js';
import { junit4Apk, junit4Class } from '../fixtures/workflow/apks.js';
import { project, runTests } from '../support/cli.js';
import { hasVirtualDevice, untilCompiled, useDevice } from '../support/device.js';

const device = useDevice();
const SUM_TEST = { right: '', wrong: 'fail();' };
const VERDICTS = ['SumTest#right passed', 'SumTest#wrong failed'];

async function expectVerdicts(words, options = {}) {
  const { status, verdicts, text } = await runTests(device.serial, words, options);
  expect([status, verdicts.sort()], text).toEqual([1, VERDICTS]);
  return text;
}

let apk;
beforeAll(async () => {
  apk = await junit4Apk({ SumTest: SUM_TEST }, { 'lib/x86_64/libdata.so': 'never loaded' });
});

describe("the host's cache", () => {
  test('with a separator in its path, and then with every file lost or cut short, builds the same', async () => {
    const cwd = project({ 'src/demo/SumTest.java': junit4Class('SumTest', SUM_TEST) });
    const cache = join(project(), `job 12${delimiter}30`);
    const run = () => expectVerdicts(['--src', 'src'], { cwd, env: { ARTRUN_CACHE_DIR: cache } });
    await run();
    const paths = readdirSync(cache, { recursive: true, encoding: 'utf8' }).map((name) => join(cache, name));
    for (const path of paths.filter((path) => statSync(path).isFile() && !path.endsWith('manifest'))) {
      if (path.endsWith('.jar')) rmSync(path);
      else truncateSync(path, statSync(path).size >> 1);
    }
    expect(await run()).toContain('dexing');
    expect(await run()).not.toMatch(/dexing|compiling|fetching/);
  }, 600_000);

  test('that cannot be made is done without', async () => {
    const env = { ARTRUN_CACHE_DIR: join(project({ file: '' }), 'file', 'cache') };
    await expectVerdicts(['--apk', apk], { env });
  });
});

describe.runIf(hasVirtualDevice)("the device's cache", () => {
  const run = (...words) => expectVerdicts(['--apk', apk, '--verbose', ...words]);
  const damage = (command, files) =>
    device.shell(`cd ${DEVICE_CACHE} && for f in ${files}; do chmod u+w $f && ${command} && echo damaged; done`);

  beforeAll(async () => {
    await untilCompiled(device.serial);
    await device.shell(`rm -rf ${DEVICE_HOME}`);
  });

  test.each([
    ['archives are cut short', 'truncate -s 100 $f', '*/base.apk'],
    ['archives are gone', 'rm $f', '*/base.apk'],
    ['archives are overwritten in part', 'echo junk 1<>$f', '*/base.apk'],
    ['a library is emptied', 'truncate -s 0 $f', '*/libdata.so'],
    ['manifests are emptied', 'truncate -s 0 $f', '*/manifest'],
  ])('is mended when %s', async (_, command, files) => {
    await run('--vm-arg=-Xint'); // Which starts no dex2oat.
    expect(await damage(command, files)).toContain('damaged');
    expect(await run('--vm-arg=-Xint')).toContain('(push)');
    expect(await run('--vm-arg=-Xint')).not.toContain('(push)');
  });

  test('is mended when what dex2oat made is cut short', async () => {
    const usesCompiled = async () => {
      const text = await run();
      await untilCompiled(device.serial);
      return /-cp \S+-verify\/0.apk:\S+-verify\/1.apk /.test(text);
    };
    await usesCompiled();
    expect(await usesCompiled()).toBe(true);
    expect(await damage('truncate -s 100 $f', '*/oat/*/*.vdex')).toContain('damaged');
    expect([await usesCompiled(), await usesCompiled()]).toEqual([false, true]);
  });

  test('that cannot be made is done without, even for --mode aot', async () => {
    await device.shell(`rm -rf ${DEVICE_CACHE}; touch ${DEVICE_CACHE}`);
    onTestFinished(async () => void (await device.shell(`rm ${DEVICE_CACHE}`)));
    await run();
    expect(await run('--mode', 'aot')).toMatch(/-cp \S+\/runs\/\S+-speed\/0.apk/);
  });

  test('takes no compiled code for that of an updated ART', async () => {
    const module = '/data/local/tmp/com.android.art';
    const nameWith = async (version) => {
      const setUp = `mkdir -p ${module}; printf '\\n\\0art\\20${version}' >${module}/apex_manifest.pb`;
      const facts = parseProbe(await device.shell(`${setUp}; BOOTCLASSPATH=${module}/javalib/a.jar; ${PROBE_SCRIPT}`));
      return planCompilation({ facts } as never, [{ path: 'a.apk', hasCode: true }], 'x86_64', 'speed', String)?.name;
    };
    const names = [await nameWith('a'), await nameWith('a'), await nameWith('b')];
    expect(names.map((name) => name === names[0])).toEqual([true, true, false]);
  });
});
