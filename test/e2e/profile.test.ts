// --profile and --heap-dump.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { buildApk, JUNIT_4 } from '../../scripts/support/toolchain.js';
import { launchChromium } from '../bench/html-report.js';
import { junit4Class } from '../fixtures/workflow/apks.js';
import { SEGFAULT } from '../fixtures/workflow/shop.js';
import { artrun, classes, project, runTests } from '../support/cli.js';
import { useDevice } from '../support/device.js';

const device = useDevice();

/** It goes by the thread's own CPU time, so the shares hold on a busy machine. */
const WORK = `package demo;
public class Work {
  static volatile long sink;
  static long cpu() throws Exception { return (Long) Class.forName("dalvik.system.VMDebug").getMethod("threadCpuTimeNanos").invoke(null); }
  static void spin() { for (int i = 0; i < 300000; i++) sink += i; }
  static void burn(long ms) throws Exception { for (long end = cpu() + ms * 1000000; cpu() < end;) spin(); }
  static void heavy() throws Exception { burn(900); }
  static void light() throws Exception { burn(300); }
  static void nap() throws Exception { Thread.sleep(600); }
  public static void main(String[] words) throws Exception { heavy(); nap(); light(); if (words.length > 0) System.exit(7); }
}`;
const HOG = 'java.util.List<Object> held = new java.util.ArrayList<>(); while (true) held.add(new Parcel());';

let apk;
let browser;
beforeAll(async () => {
  const tests = {
    BusyTest: { heavy: 'Work.heavy();', light: 'Work.nap(); Work.light();' },
    CrashTest: { crashes: SEGFAULT },
    HangTest: { hangs: 'while (true) Work.light();' },
    HogTest: { hogs: HOG },
    SurvivorTest: { survives: `try { ${HOG} } catch (OutOfMemoryError expected) {}`, zFails: 'fail();' },
  };
  const sources = {
    'demo/Work.java': WORK,
    'demo/Parcel.java': 'package demo; class Parcel { byte[] bytes = new byte[5000]; }',
    ...Object.fromEntries(
      Object.entries(tests).map(([name, bodies]) => [`demo/${name}.java`, junit4Class(name, bodies)]),
    ),
  };
  [apk, browser] = await Promise.all([buildApk({ sources, libraries: [JUNIT_4] }), launchChromium()]);
});
afterAll(() => browser?.close());

async function open(file) {
  const page = await browser.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message)).on('console', (message) => faults.push(message.text()));
  onTestFinished(() => expect(faults).toEqual([]));
  await page.goto(pathToFileURL(file).href);
  return page;
}

async function expectFlameGraph(page) {
  const bar = (name) => page.locator(`.flame > button[title^="demo.Work.${name}:"]`);
  const widthOf = async (name) => (await bar(name).boundingBox()).width;
  expect((await widthOf('heavy')) / (await widthOf('light'))).toBeGreaterThan(1.5);
  await bar('light').click();
  expect(await bar('heavy').count()).toBe(0);
  expect(await widthOf('light')).toBeCloseTo((await page.locator('.flame').boundingBox()).width, 0);
  expect(await page.locator('#hottest .title').first().textContent()).toBe('demo.Work.spin');
}

test('a run shows where its CPU time went, and a saved one shows the same', async () => {
  const cwd = project();
  const words = [
    '--apk',
    apk,
    ...classes('BusyTest'),
    '--profile',
    '--isolate',
    'test',
    '--out',
    'run',
    '--html',
    'a.html',
  ];
  const { status, text, events } = await runTests(device.serial, words, { cwd });
  expect([status, text]).toEqual([0, expect.stringMatching(/Hottest methods.*\n {2}demo\.Work\.spin +\d/)]);
  const { traces } = events.at(-1).profile;
  expect(traces.map((path) => readFileSync(path, 'latin1').slice(0, 9))).toEqual(['*version\n', '*version\n']);

  expect((await artrun(['report', 'run', '--html', 'b.html'], { cwd })).stdout).toContain('demo.Work.spin');
  for (const file of ['a.html', 'b.html']) {
    const page = await open(join(cwd, file));
    await page.getByRole('tab', { name: 'Profile' }).click();
    await expectFlameGraph(page);
  }

  await runTests(device.serial, ['--apk', apk, ...classes('SurvivorTest#zFails'), '--out', 'run'], { cwd });
  expect(readdirSync(join(cwd, 'run')).filter((name) => name.endsWith('.trace'))).toEqual([]);
});

test.each([
  [[], 0],
  [['--', 'exit'], 7],
])('a program is profiled, with the arguments %j', async (rest, status) => {
  const cwd = project();
  const words = ['run', '-s', device.serial, '--apk', apk, '--main', 'Work', '--profile', '--html', 'a.html', ...rest];
  const { exitCode, stdout, stderr } = await artrun(words, { cwd });
  expect([exitCode, stdout, stderr]).toEqual([
    status,
    '',
    expect.stringMatching(/demo\.Work\.spin[^]*trace: .*\.trace/),
  ]);
  await expectFlameGraph(await open(join(cwd, 'a.html')));
});

test('the profile has a test that timed out, and says that it lacks a VM that crashed', async () => {
  const words = ['--apk', apk, ...classes('CrashTest', 'HangTest'), '--profile', '--timeout', '5'];
  const { verdicts, text, events } = await runTests(device.serial, words);
  expect(verdicts).toEqual(['CrashTest#crashes crashed', 'HangTest#hangs timed-out']);
  expect(text).toContain('the profile leaves out 1 VM');
  expect(events.at(-1).profile.calls.map(([, name]) => name)).toContain('demo.HangTest.hangs');
});

test.each(['spec', 'junit'])(
  "under %s, a heap dump holds the test's locals, and only a failure leaves one",
  async (runner) => {
    const cwd = project();
    const words = [
      '--apk',
      apk,
      ...classes('HogTest', 'SurvivorTest'),
      '--runner',
      runner,
      '--heap',
      '32m',
      '--heap-dump',
      '--out',
      'run',
    ];
    const { verdicts, text } = await runTests(device.serial, words, { cwd });
    expect(verdicts.sort()).toEqual([
      'HogTest#hogs failed',
      'SurvivorTest#survives passed',
      'SurvivorTest#zFails failed',
    ]);
    expect(text).toMatch(/demo\.HogTest ran out of memory; its heap is in run.artrun-heap-demo\.HogTest\.hprof/);
    expect(readdirSync(join(cwd, 'run')).filter((name) => name.endsWith('.hprof'))).toHaveLength(1);
    const dump = readFileSync(join(cwd, 'run/artrun-heap-demo.HogTest.hprof'));
    expect(dump.toString('latin1', 0, 18)).toBe('JAVA PROFILE 1.0.3');
    expect(dump.length).toBeGreaterThan(25 * 1024 ** 2);
  },
);
