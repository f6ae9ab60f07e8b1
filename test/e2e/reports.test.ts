// The reports of real runs, and `artrun report`. Each format has unit tests.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import { expect, test } from 'vitest';
import { junit4Apk, junit4Class, smallApk } from '../fixtures/workflow/apks.js';
import { artrun, project, runTests } from '../support/cli.js';
import { useDevice } from '../support/device.js';

const device = useDevice();
const read = (cwd, name) => readFileSync(join(cwd, name), 'utf8');

function casesIn(xml) {
  const parser = new XMLParser({ ignoreAttributes: false, isArray: (tag) => /^test(suite|case)$/.test(tag) });
  const cases = parser.parse(xml).testsuites.testsuite.flatMap((suite) => suite.testcase);
  return cases.map((each) => `${each['@_classname']}#${each['@_name']}${each.failure ? ' failed' : ''}`).sort();
}
const CASES = ['demo.FilesTest#copies', 'demo.MathTest#adds', 'demo.MoodTest#isAwake', 'demo.MoodTest#isHappy failed'];

test('`report` renders a saved run as the run itself did', async () => {
  const cwd = project();
  const files = (name) => ['--junit', `${name}.xml`, '--html', `${name}.html`];
  const live = await artrun(['test', '-s', device.serial, '--apk', await smallApk(), ...files('live')], { cwd });
  expect(casesIn(read(cwd, 'live.xml'))).toEqual(CASES);
  expect(read(cwd, 'live.html')).toMatch(/^<!doctype html>/i);
  const saved = await artrun(['report', '.artrun/runs/1', ...files('saved')], { cwd });
  expect([saved.exitCode, saved.stdout]).toEqual([1, live.stdout]);
  for (const type of ['xml', 'html']) expect(read(cwd, `saved.${type}`) === read(cwd, `live.${type}`), type).toBe(true);
});

test('`report` merges shards, and names one that is missing', async () => {
  const [cwd, apk] = [project(), await smallApk()];
  const shard = (index) =>
    runTests(device.serial, ['--apk', apk, '-Dmood=happy', '--shard', `${index}/2`, '--out', `all/${index}`], { cwd });
  await shard(1);
  const partial = await artrun(['report', 'all'], { cwd });
  expect([partial.exitCode, partial.stdout]).toEqual([1, expect.stringContaining('FAIL  shard 2/2 is missing')]);
  expect(partial.stdout).not.toContain('ended early');
  await shard(2);
  expect((await artrun(['report', 'all', '--junit', 'junit.xml'], { cwd })).exitCode).toBe(0);
  expect(casesIn(read(cwd, 'junit.xml'))).toEqual(CASES.map((name) => name.replace(' failed', '')));
  expect((await artrun(['report', 'absent'], { cwd })).exitCode).toBe(2);
});

test('`report` reads a killed run as far as it went', async () => {
  const apk = await junit4Apk({ ATest: { t: '' }, BTest: { t: 'Thread.sleep(600_000);' } });
  const cwd = project();
  const running = artrun(['test', '-s', device.serial, '--apk', apk, '--out', 'run'], { cwd });
  await expect.poll(() => read(cwd, 'run/events.jsonl'), { timeout: 60_000 }).toContain('BTest');
  running.kill('SIGKILL');
  await running;
  const { exitCode, stdout } = await artrun(['report', 'run'], { cwd });
  expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/ended early.*\n1 passed/)]);
});

test('under GitHub Actions a failure is annotated on its line, and a test issues no command', async () => {
  const tests = { t: '\nSystem.out.println("::add-mask::x\\n##[group]y");\nfail("a\\n::error::forged");' };
  const cwd = project({ 'src/demo/LoudTest.java': junit4Class('LoudTest', tests), 'summary.md': '' });
  const env = { GITHUB_ACTIONS: 'true', GITHUB_WORKSPACE: cwd, GITHUB_STEP_SUMMARY: join(cwd, 'summary.md') };
  const words = ['test', '-s', device.serial, '--apk', await junit4Apk({ LoudTest: tests })];
  const { stdout, stderr } = await artrun(words, { cwd, env });
  const commands = `${stdout}\n${stderr}`.split('\n').filter((line) => /^\s*::|##\[/.test(line));
  expect(commands).toEqual([expect.stringMatching(/^::error file=src\/demo\/LoudTest\.java,line=8,/)]);
  expect(read(cwd, 'summary.md')).toContain('LoudTest');
});
