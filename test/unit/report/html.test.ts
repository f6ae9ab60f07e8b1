import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchChromium, manyTests } from '../../bench/html-report.js';
import { HtmlReporter } from '../../../src/report/html/html.js';
import {
  DEVICE,
  failure,
  feed,
  HOSTILE,
  logLine,
  measuredRun,
  mixedResults,
  pass,
  runOf,
  scratch,
  thrown,
} from './sample-run.js';

let browser;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser?.close());

/** Opens the report, and fails the test if the page logs an error or asks for anything else. */
async function open(events, options) {
  const file = join(scratch(), 'new', 'index.html');
  await feed(new HtmlReporter(file), events);
  const page = await browser.newPage(options);
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => faults.push(message.text()));
  page.on('request', (request) => request.isNavigationRequest() || faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(pathToFileURL(file).href);
  const texts = (selector) => page.locator(selector).allTextContents();
  const unfold = async (name) => {
    const row = page.locator('.test', { has: page.locator('b', { hasText: name }) }).first();
    await row.locator('summary').click();
    return row.locator('.body').textContent();
  };
  return { page, texts, unfold, click: (name) => page.locator('button', { hasText: name }).first().click() };
}

test('crashes and failures come first, with their output, log and attempts', async () => {
  const lateLog = { type: 'log', device: DEVICE, test: pass('constructor'), entries: [logLine('a late line')] };
  const { texts, unfold } = await open([...runOf(mixedResults()), lateLog]);
  expect(await texts('h1')).toEqual(['4 of 10 tests failed']);
  expect(await texts('#totals b')).toEqual(['10', '1', '1', '2', '1', '1', '1', '3']);
  expect(await texts('#problems b')).toEqual(['segfaults', 'hangs', 'adds', 'reads', 'wobbles']);
  expect(await unfold('segfaults')).toMatch(/checksum[^]*look for a null pointer/);
  expect(await unfold('adds')).toMatch(
    /Expected4Actual5[^]*MathTest.java:7[^]*adding[^]*carry lost[^]*artrun test --class 'com.example.MathTest#adds'/,
  );
  expect(await unfold('wobbles')).toMatch(/Attempt 1crashed[^]*Attempt 2failed[^]*second try[^]*Attempt 3passed/);
  expect(await unfold('constructor')).toContain('a late line');
});

test('search, filters, the slowest tests and the timeline work on 30,000 tests', async () => {
  const { page, texts, click } = await open(manyTests(30_000));
  expect(await page.locator('*').count()).toBeLessThan(3000);
  await click('Show more');
  expect(await texts('#problems .test')).toHaveLength(200);
  await click(/^[\d,]+passed/);
  expect(await texts('h2')).toEqual(['By class29,700 tests in 100 classes']);
  await page.selectOption('#device', 'emulator-5556');
  expect(await texts('h2')).toEqual(['By class7,425 tests in 25 classes']);
  await page.selectOption('#device', 'All devices');
  await page.fill('#search', 'SPEC99 test298');
  expect(await texts('.test b')).toEqual(['test298']);
  await page.fill('#search', 'nothing like it');
  expect(await texts('#view')).toEqual(['No test matches.']);
  await page.fill('#search', '');
  await click('Slowest');
  expect((await texts('.test .time'))[0]).toBe('96 ms');
  await click('Timeline');
  expect(await texts('.lane')).toHaveLength(4);
  expect(await texts('.lane button.failed')).toHaveLength(100);
  await page.locator('.lane button').first().click();
  expect(await texts('.class > summary b')).toEqual(['Spec0Test']);
});

test('the timeline leaves out the build, and a row names what was thrown', async () => {
  const missing = thrown('data.txt', [], { type: 'java.io.FileNotFoundException', isAssertion: false });
  const times = { 'class-started': { at: 60_000 }, 'class-finished': { at: 62_000 } };
  const events = runOf([pass('reads', failure('', { failures: [missing] }))]);
  const { page, texts, click } = await open(events.map((event) => ({ ...event, ...times[event.type] })));
  expect(await texts('#problems summary')).toEqual([expect.stringContaining('FileNotFoundException: data.txt')]);
  await click('Timeline');
  expect(await page.locator('.lane button').getAttribute('style')).toBe('left: 0%; width: 100%;');
});

test("a test's text stays text", async () => {
  const result = pass(
    HOSTILE,
    failure(HOSTILE, { className: HOSTILE, device: HOSTILE, stdout: HOSTILE, displayName: HOSTILE }),
  );
  const { page, texts, click } = await open([
    ...runOf([result]),
    { type: 'notice', message: HOSTILE },
    { type: 'console-output', text: HOSTILE },
  ]);
  expect(await texts('#problems pre')).toContain(
    HOSTILE.replace('\0\x07\ufffe \ud800', '\\u0000\\u0007\\ufffe \\ud800'),
  );
  for (const view of ['Slowest', 'Timeline', 'Other output', 'Tests']) {
    await click(new RegExp(`^${view}$`));
    expect([await page.locator('img, script').count(), await page.evaluate('window.hacked')]).toEqual([2, undefined]);
  }
});

test("a method's name in the flame graph is only text", async () => {
  const { page, texts, click } = await open(measuredRun(HOSTILE));
  await click('Profile');
  expect(await texts('.flame > button')).toHaveLength(3);
  expect([await page.locator('img, script').count(), await page.evaluate('window.hacked')]).toEqual([2, undefined]);
});

test('the page follows the system into the dark, and has a switch', async () => {
  const { page, click } = await open(runOf([pass('a')]), { colorScheme: 'dark' });
  const brightness = async () =>
    Number(/\d+/.exec(await page.evaluate('getComputedStyle(document.documentElement).backgroundColor')));
  expect(await brightness()).toBeLessThan(50);
  await click('Light or dark');
  expect(await brightness()).toBeGreaterThan(200);
});

test('a run that did not finish is no pass', async () => {
  expect(await (await open(runOf([pass('a')]).slice(0, -2))).texts('h1')).toEqual(['The run did not finish']);
});

test("passing tests' output past the size limit is marked as cut, and crowds out no failure", async () => {
  const noisy = Array.from({ length: 9 }, (_, index) => pass(`noisy${index}`, { stdout: 'x'.repeat(1e6) }));
  const { texts, unfold } = await open(runOf([...noisy, pass('adds', failure('kept'))]));
  expect(await texts('#notices')).toEqual([expect.stringContaining('did not fit')]);
  expect(await unfold('noisy8')).toContain('did not fit');
  expect((await texts('#problems pre'))[0]).toContain('kept');
});

test('the comparison with the JVM opens first, and unfolds from causes to both sides of a test', async () => {
  const differences = [{ test: pass('adds'), art: failure('adds'), jvm: pass('adds') }];
  const causes = [{ kind: 'missing-api', title: '<b>missing</b>', advice: 'do this', differences: [0] }];
  const { page, texts, unfold } = await open([
    ...runOf([]),
    { type: 'jvm-compared', compared: 2, differences, causes },
  ]);
  expect(await texts('#causes summary')).toEqual(['1 test<b>missing</b>do this']);
  await page.locator('#causes summary').click();
  expect(await unfold('adds')).toMatch(/On ARTfailed[^]*On the JVMpassed/);
});
