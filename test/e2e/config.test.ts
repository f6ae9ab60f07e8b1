// artrun.config.json, and `artrun init`, which writes it.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { junit4Class, smallApk } from '../fixtures/workflow/apks.js';
import { artrun, project, runTests } from '../support/cli.js';
import { useDevice } from '../support/device.js';

const device = useDevice();

const CONFIG = `{
  // A comment, and a comma too many.
  "apk": "für/tests.apk",
  "class": ["MoodTest"],
  "define": "mood=happy",
  "junit": "out/junit.xml",
}`;

test("the nearest config's paths start from its own folder, and flags win", async () => {
  const root = project({
    'artrun.config.json': `\uFEFF${CONFIG.replaceAll('\n', '\r\n')}`,
    'für/tests.apk': readFileSync(await smallApk()),
    'below/.keep': '',
  });
  const run = (...words) => runTests(device.serial, words, { cwd: join(root, 'below') });
  expect((await run()).verdicts.sort()).toEqual(['MoodTest#isAwake passed', 'MoodTest#isHappy passed']);
  for (const path of ['out/junit.xml', '.artrun/runs/1']) expect(existsSync(join(root, path)), path).toBe(true);
  expect((await run('--filter', '*.isHappy', '-Dmood=sad')).verdicts).toEqual(['MoodTest#isHappy failed']);
});

test('--config names another, which may be in UTF-16 as PowerShell writes it', async () => {
  const cwd = project({
    'artrun.config.json': 'not read',
    'ci/other.json': Buffer.from(`\uFEFF${CONFIG}`, 'utf16le'),
    'ci/für/tests.apk': readFileSync(await smallApk()),
  });
  const { status, verdicts } = await runTests(device.serial, ['--config', 'ci/other.json'], { cwd });
  expect([status, verdicts.length]).toEqual([0, 2]);
});

test.each([
  ['{ "stack-size": "8m" }', /unknown key "stack-size" in .*\n {2}did you mean "stackSize"\?/],
  ['{ "retries": "two" }', /"retries" in .* cannot be "two"\n {2}give a whole number from 0 to 100/],
  ['{\n  "apk": "a.apk"\n  "jobs": 2\n}', /artrun\.config\.json, line 3, column 3: comma expected/],
  ['{ "apk": "a.apk",\n "apk": "b.apk" }', /artrun\.config\.json, line 2, column 2: "apk" is there twice\n.*list/],
  ['{ "apk": "build\\tests.apk" }', /line 1, column 10: .*backslash.*\n.*\//],
  ['["a.apk"]', /holds no object/],
])('refuses %j', async (text, message) => {
  const { exitCode, stderr } = await artrun(['list'], { cwd: project({ 'artrun.config.json': text }) });
  expect([exitCode, stderr]).toEqual([2, expect.stringMatching(message)]);
});

test('bytes that are not UTF-8 are refused in a value, and harmless in a comment', async () => {
  const list = (text) => artrun(['list'], { cwd: project({ 'artrun.config.json': Buffer.from(text, 'latin1') }) });
  expect((await list('{ "define": ["city=Köln"] }')).stderr).toMatch(/"define" has a character that is not UTF-8/);
  expect((await list('{ /* Köln */ "apk": "a.apk" }')).stderr).toMatch(/no such file: .*a\.apk/);
});

test('after `init`, the commands of its job run the tests', async () => {
  const cwd = project({ 'src/demo/ATest.java': junit4Class('ATest', { t: '' }), '.git/HEAD': '' });
  const init = await artrun(['init', '--from', 'git+https://example.com/artrun.git#v1', '--ide', 'vscode'], { cwd });
  const written = ['artrun.config.json', '.github/workflows/artrun.yml', '.vscode/launch.json'];
  expect(init.stdout.split('\n')).toEqual(expect.arrayContaining(written.map((path) => `wrote ${path}`)));
  expect((await artrun(['init'], { cwd })).stdout).toContain('kept the existing artrun.config.json');

  const job = readFileSync(join(cwd, written[1]), 'utf8');
  const step = (command, shard = '') => {
    const [line] = new RegExp(`(?<=: artrun )${command} [^;\n]*`).exec(job);
    const words = line.replace('${{ matrix.shard }}', shard).replaceAll('"', '').split(' ');
    const filled = words.map((word) => word.replace('$RUNNER_TEMP', '.temp').replace(/\/run$/, `/runs/${shard}`));
    return artrun(filled, { cwd, env: { ANDROID_SERIAL: device.serial } });
  };
  for (const each of [['build'], ['test', '1'], ['test', '2']]) expect((await step(...each)).exitCode).toBe(0);
  expect(await step('report')).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^1 passed/) });
});
