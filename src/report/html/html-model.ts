// Folds a run's events into the data of the HTML page.
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { memoize } from '../../core/memoize.js';
import { fullTestName, simpleName, type TestId, withModule } from '../../core/test-id.js';
import type { Attempt, JvmCompared, RunEvent, TestResult } from '../../events/events.js';
import { isFailing, isFlaky } from '../../events/totals.js';
import { describeAttempt, tellingAttempt } from '../describe-attempt.js';
import { joinComparisons } from '../jvm-groups.js';
import { rerunCommand } from '../rerun.js';
import { pageComparison } from './html-comparison.js';
import type { PageData, PageDetails, PageFile, PageSpan, PageTest, Section } from './html-data.js';
import { attemptSections, logText, sectionsOf } from './html-data.js';
import { pageProfile } from './html-profile.js';
import { percentOf, type Coverage } from '../../events/measured.js';
import { isPlainPass } from '../../events/plain-pass.js';
import { cutText, visibleOutput, visibleText } from '../visible-text.js';

const MAX_HEADLINE_CHARACTERS = 240;

export class HtmlModel {
  readonly data: PageData = {
    durationMs: 0,
    notices: [],
    classes: [],
    devices: [],
    tests: [],
    spans: [],
    sections: [],
  };
  /** The characters that the page may still take and open quickly. Failures have their own, so none is crowded out. */
  readonly #room = { failures: 16_000_000, others: 8_000_000 };
  readonly #indexOfClass = memoize(
    (name: string) => this.data.classes.push({ name: visibleText(name), sections: [] }) - 1,
  );
  readonly #indexOfDevice = memoize((serial: string) => this.data.devices.push({ serial, departures: [] }) - 1);
  readonly #latestTests = new Map<string, PageTest>();
  readonly #earlyLogs = new Map<string, Section[]>();
  readonly #openSpans = new Map<string, PageSpan>();
  /** Those of an attempt that is being retried. */
  readonly #earlyFiles = new Map<string, PageFile[]>();
  readonly #pageFolder: string;
  #comparison: JvmCompared | undefined;
  #rerun: string[] = [];
  #isOutputCut = false;

  constructor(pageFolder: string) {
    this.#pageFolder = pageFolder;
  }

  add(event: RunEvent): void {
    const { data } = this;
    if ('at' in event) data.durationMs = Math.max(data.durationMs, event.at);
    switch (event.type) {
      case 'run-started':
        Object.assign(data, { startedAt: event.startedAt, shard: event.shard });
        this.#rerun = event.rerun;
        break;
      case 'notice':
      case 'gate-failed':
        data.notices.push(visibleOutput(event.message));
        break;
      case 'device-joined':
        Object.assign(data.devices[this.#deviceIndex(event.device.serial)] ?? {}, event.device);
        break;
      case 'device-left':
        data.devices[this.#deviceIndex(event.serial)]?.departures.push({ at: event.at, reason: event.reason });
        break;
      case 'class-started': {
        const [className, device] = [this.#classIndex(event), this.#deviceIndex(event.device)];
        const span = { className, device, lane: event.lane, from: event.at, to: event.at, failed: false };
        data.spans.push(span);
        this.#openSpans.set(`${event.lane} ${event.device}`, span);
        break;
      }
      case 'class-finished': {
        Object.assign(this.#openSpans.get(`${event.lane} ${event.device}`) ?? {}, { to: event.at });
        this.#openSpans.delete(`${event.lane} ${event.device}`);
        const output = {
          'Standard output of set-up and tear-down': event.stdout,
          'Standard error of set-up and tear-down': event.stderr,
        };
        this.#append(data.classes[this.#classIndex(event)]?.sections ?? [], sectionsOf(output));
        break;
      }
      case 'attempt-failed':
        this.#markSpan(event.test, event.attempt);
        break;
      case 'test-finished':
        this.#addResult(event.result);
        break;
      case 'log':
        if (event.test) this.#addTestLog(event.test, event.device, sectionsOf({ Log: logText(event.entries) }));
        else
          this.#append(data.sections, sectionsOf({ [`Log between tests on ${event.device}`]: logText(event.entries) }));
        break;
      case 'test-output':
        this.#addFiles(event);
        break;
      case 'console-output':
        this.#append(data.sections, sectionsOf({ "JUnit's console": event.text }));
        break;
      case 'jvm-compared':
        this.#comparison = joinComparisons(this.#comparison, event);
        data.jvm = pageComparison(this.#comparison);
        break;
      case 'run-finished':
        Object.assign(data, { durationMs: Math.max(data.durationMs, event.durationMs), status: event.status });
        if (event.stopped !== undefined) data.notices.push(visibleOutput(event.stopped));
        if (event.coverage) data.notices.push(...coverageNotices(event.coverage));
        if (event.profile) data.profile = pageProfile(event.profile);
        break;
      default:
    }
  }

  #addResult(result: TestResult): void {
    const { name, verdict, durationMs, device } = result;
    const outcome = isFlaky(result) ? 'flaky' : verdict;
    const test: PageTest = [
      this.#classIndex(result),
      visibleText(name),
      outcome,
      durationMs,
      this.#deviceIndex(device),
    ];
    if (!isPlainPass(result) || result.repetition !== undefined) test[5] = this.#detailsOf(result);
    if (isFailing(verdict)) this.#markSpan(result, result);
    this.data.tests.push(test);
    const key = `${device} ${fullTestName(result)}`;
    this.#latestTests.set(key, test);
    const earlyLog = this.#earlyLogs.get(key);
    if (earlyLog) join(lastSections(test, device), earlyLog);
    this.#earlyLogs.delete(key);
    const earlyFiles = this.#earlyFiles.get(fullTestName(result));
    if (earlyFiles) (test[5] ??= {}).files = earlyFiles;
    this.#earlyFiles.delete(fullTestName(result));
  }

  #addFiles({ test: id, device, folder, files }: Extract<RunEvent, { type: 'test-output' }>): void {
    const links = files.map((name): PageFile => [visibleText(name), hrefOf(this.#pageFolder, resolve(folder, name))]);
    const test = id && this.#latestTests.get(`${device} ${fullTestName(id)}`);
    if (id && !test)
      this.#earlyFiles.set(fullTestName(id), [...(this.#earlyFiles.get(fullTestName(id)) ?? []), ...links]);
    else ((test ? (test[5] ??= {}) : this.data).files ??= []).push(...links);
  }

  #detailsOf(result: TestResult): PageDetails {
    const isProblem = isFailing(result.verdict) || isFlaky(result);
    const headline = visibleOutput(headlineOf(tellingAttempt(result), isProblem));
    const details: PageDetails = { repetition: result.repetition };
    if (headline) details.headline = cutText(headline, MAX_HEADLINE_CHARACTERS);
    if (result.displayName !== undefined) details.displayName = visibleOutput(result.displayName);
    const attempts = [...(result.earlierAttempts ?? []), result].map((attempt) => {
      const { verdict, durationMs, device } = attempt;
      return { verdict, durationMs, device, sections: attemptSections(attempt) };
    });
    const sections = attempts.flatMap((attempt) => attempt.sections);
    if (!this.#fits(sections, isProblem ? 'failures' : 'others')) return { ...details, isCut: true };
    if (sections.length > 0) details.attempts = attempts;
    if (isProblem && result.scope !== 'run') details.rerun = rerunCommand(this.#rerun, result);
    return details;
  }

  #addTestLog(id: TestId, device: string, log: Section[]): void {
    const key = `${device} ${fullTestName(id)}`;
    const test = this.#latestTests.get(key);
    if (test === undefined) this.#earlyLogs.set(key, this.#append(this.#earlyLogs.get(key) ?? [], log));
    else if (this.#fits(log, 'others')) join(lastSections(test, device), log);
    else (test[5] ??= {}).isCut = true;
  }

  #markSpan(test: TestId, { device }: Attempt): void {
    for (const span of this.#openSpans.values()) {
      const name = this.data.classes[span.className]?.name;
      const isItsClass = name === withModule(test.className, test) || test.className.startsWith(`${name}$`);
      if (isItsClass && span.device === this.#deviceIndex(device)) span.failed = true;
    }
  }

  #append(target: Section[], sections: Section[]): Section[] {
    if (this.#fits(sections, 'others')) join(target, sections);
    return target;
  }

  #fits(sections: Section[], kind: 'failures' | 'others'): boolean {
    const size = sections.reduce((sum, [, text]) => sum + text.length, 0);
    const fits = size <= this.#room[kind];
    if (fits) this.#room[kind] -= size;
    else if (!this.#isOutputCut)
      this.data.notices.push("Some output did not fit in this page. The run's events.jsonl has it all.");
    this.#isOutputCut ||= !fits;
    return fits;
  }

  #classIndex(test: Pick<TestId, 'className' | 'module'>): number {
    return this.#indexOfClass(withModule(test.className, test));
  }

  #deviceIndex(serial: string | undefined): number {
    return serial === undefined ? -1 : this.#indexOfDevice(serial);
  }
}

/** Relative, so that the page and the run's folder can be moved together. Only another drive has no such way. */
function hrefOf(pageFolder: string, file: string): string {
  const way = relative(pageFolder, file);
  return isAbsolute(way) ? pathToFileURL(file).href : `./${way.split(sep).map(encodeURIComponent).join('/')}`;
}

/** An assertion's message speaks for itself; that of another throwable may be no more than a file's name. */
function headlineOf(attempt: Attempt, isProblem: boolean): string {
  const { type, message } = describeAttempt(attempt);
  const [line] = message.trimStart().split('\n', 1);
  if (!line) return isProblem ? type : '';
  return attempt.verdict === 'failed' && attempt.failures?.[0]?.isAssertion === false
    ? `${simpleName(type)}: ${line}`
    : line;
}

/** Adds each section's text to the target's section of the same title, or as a new one. */
function join(target: Section[], sections: Section[]): void {
  for (const section of sections) {
    const same = target.find(([title]) => title === section[0]);
    if (same) same[1] += section[1];
    else target.push(section);
  }
}

function lastSections(test: PageTest, device: string | undefined): Section[] {
  const [, , outcome, durationMs] = test;
  const verdict = outcome === 'flaky' ? 'passed' : outcome;
  const attempts = ((test[5] ??= {}).attempts ??= [{ verdict, durationMs, device, sections: [] }]);
  return attempts.at(-1)?.sections ?? [];
}

function coverageNotices({ total, shortfalls }: Coverage): string[] {
  const summary = `coverage: ${percentOf(total.lines)} of lines, ${percentOf(total.branches)} of branches`;
  return [summary, ...shortfalls.map(visibleOutput)];
}
