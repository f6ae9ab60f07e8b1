// How long the HTML report takes to open in Chromium.
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import which from 'which';
import { HtmlReporter } from '../../src/report/html/html.js';
import type { RunEvent, TestResult } from '../../src/events/events.js';
import { addToTotals, emptyTotals } from '../../src/events/totals.js';

const TESTS_IN_A_CLASS = 300;
const DEVICES = ['emulator-5554', 'emulator-5556', 'emulator-5558', 'emulator-5560'];

/** Debian's `chromium`, or else an installed Chrome. */
export function launchChromium(): Promise<Browser> {
  const executablePath = which.sync('chromium', { nothrow: true });
  return chromium.launch(executablePath === null ? { channel: 'chrome' } : { executablePath });
}

/** The median time from navigation to the first painted frame after the report is drawn, in a new page each time. */
export async function measureHtmlReport(tests = 30_000, rounds = 5): Promise<{ openMs: number; bytes: number }> {
  const browser = await launchChromium();
  const folder = mkdtempSync(join(tmpdir(), 'artrun-html-'));
  try {
    const file = join(folder, 'index.html');
    const reporter = new HtmlReporter(file);
    for (const event of manyTests(tests)) reporter.onEvent(event);
    reporter.close();
    const times: number[] = [];
    for (let round = 0; round < rounds; round++) {
      const page = await browser.newPage();
      const start = performance.now();
      await page.goto(pathToFileURL(file).href);
      await page.locator('#classes .class').first().waitFor();
      await page.evaluate('new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))');
      times.push(performance.now() - start);
      await page.close();
    }
    return { openMs: times.sort((a, b) => a - b)[rounds >> 1] ?? NaN, bytes: statSync(file).size };
  } finally {
    await browser.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** A made-up run on four devices, in which one test in ten prints and one in a hundred fails. */
export function manyTests(tests: number): RunEvent[] {
  const classes = Math.ceil(tests / TESTS_IN_A_CLASS);
  const startedAt = new Date().toISOString();
  const events: RunEvent[] = [
    {
      type: 'run-started',
      startedAt,
      tests,
      classes,
      eachDevice: false,
      failOnFlaky: false,
      rerun: ['artrun', 'test'],
    },
  ];
  const clocks = new Map<string, number>();
  const totals = emptyTotals();
  for (let index = 0; index < classes; index++) {
    const place = { className: `com.example.Spec${index}Test`, device: DEVICES[index % DEVICES.length] ?? '', lane: 0 };
    let at = clocks.get(place.device) ?? 0;
    events.push({ type: 'class-started', at, runner: 'spec', ...place });
    for (let number = 0; number < Math.min(TESTS_IN_A_CLASS, tests - index * TESTS_IN_A_CLASS); number++) {
      const result = resultOf(place.className, number, place.device);
      at += result.durationMs;
      addToTotals(totals, result);
      events.push({ type: 'test-finished', result });
    }
    events.push({ type: 'class-finished', at, ...place });
    clocks.set(place.device, at);
  }
  return [...events, { type: 'run-finished', durationMs: Math.max(...clocks.values()), totals, status: 1 }];
}

function resultOf(className: string, number: number, device: string): TestResult {
  const result: TestResult = { className, name: `test${number}`, verdict: 'passed', durationMs: number % 97, device };
  if (number % 10 === 0) result.stdout = `checking case ${number}\n`.repeat(10);
  if (number % 100 !== 0) return result;
  const [type, message] = ['org.opentest4j.AssertionFailedError', `expected: <${number}> but was: <-1>`];
  const trace = `${type}: ${message}\n${`\tat ${className}.test${number}(Spec.java:${number + 1})\n`.repeat(20)}`;
  return { ...result, verdict: 'failed', failures: [{ type, message, trace, isAssertion: true }] };
}
