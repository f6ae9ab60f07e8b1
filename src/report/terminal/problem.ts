// A failure, a crash or a time-out as the terminal shows it.
import { isAbsolute, relative } from 'node:path';
import type { Failure } from '../../core/failure.js';
import { count } from '../../core/words.js';
import { summarizeHang } from '../../crash/format/format-hang.js';
import { formatCrash } from '../../crash/format/format.js';
import type { Attempt } from '../../events/events.js';
import { valueDifference } from '../value-difference.js';
import { visibleOutput } from '../visible-text.js';
import type { Colors } from './console.js';
import { trimFrames } from './trim-frames.js';

/** The run's folder has the rest. */
const MAX_OUTPUT_LINES = 60;
const MAX_LOG_LINES = 20;
const MAX_LINE_CHARS = 2000;

const LABELS = new Map([
  ['failed', 'FAIL'],
  ['crashed', 'CRASH'],
  ['timed-out', 'TIMEOUT'],
]);

export function problemLines(
  title: string,
  attempt: Attempt & { className?: string },
  colors: Colors,
  ownLabel?: string,
): string[] {
  const { verdict, reason, failures = [], crash, crashReport, threads, hang } = attempt;
  const label = ownLabel ?? colors.red(colors.bold(LABELS.get(verdict) ?? verdict));
  const body = [
    ...failures.flatMap((failure, index) => failureLines(failure, attempt.className ?? '', index > 0, colors)),
    ...linesOf(threads),
    ...[...(crash ? formatCrash(crash) : []), ...(hang ? summarizeHang(hang) : [])]
      .flatMap(linesOf)
      .map((line) => (line.startsWith('hint:') ? colors.yellow(line) : line)),
    ...(verdict === 'timed-out' && hang?.diagnosis.kind !== 'deadlock'
      ? [colors.yellow('hint: if the test is only slow, raise --timeout')]
      : []),
    ...(crashReport ? [`full report: ${shortPath(crashReport)}`] : []),
    ...section('stdout', linesOf(attempt.stdout), MAX_OUTPUT_LINES, colors),
    ...section('stderr', linesOf(attempt.stderr), MAX_OUTPUT_LINES, colors),
    ...section('log', logLines(attempt), MAX_LOG_LINES, colors),
  ];
  const heading = [label, colors.bold(oneLine(title)), ...(reason ? [oneLine(reason)] : [])].join('  ');
  return [heading, ...body.map((line) => `  ${line}`)];
}

export function oneLine(text: string): string {
  return visibleOutput(text).replace(/[\r\n]+/g, ' ');
}

/** Relative to the working folder, if it lies there. */
export function shortPath(path: string): string {
  const near = relative(process.cwd(), path);
  return near.startsWith('..') || isAbsolute(near) ? path : near || '.';
}

function failureLines(failure: Failure, testClass: string, isFurther: boolean, colors: Colors): string[] {
  const { trace, isAssertion, expected, actual, hint } = failure;
  const difference = expected === undefined || actual === undefined ? undefined : valueDifference(expected, actual);
  const lines = linesOf(`${isFurther ? 'also thrown: ' : ''}${trimFrames(trace, testClass, isAssertion)}`);
  const firstFrame = lines.findIndex((line) => /^ {2}(?:at |\.{3} \d+ framework frames$)/.test(line));
  const frames = lines.splice(firstFrame < 0 ? lines.length : firstFrame);
  const value = (label: string, text: string, paint: (text: string) => string): string[] =>
    (text === '' ? [''] : linesOf(text)).map(
      (line, index) => `  ${index === 0 ? label : ' '.repeat(label.length)}${paint(line)}`,
    );
  return [
    ...lines,
    ...(expected === undefined ? [] : value('expected: ', expected, colors.green)),
    ...(actual === undefined ? [] : value('actual:   ', actual, colors.red)),
    ...(difference
      ? [
          `  they differ at ${difference.place}:`,
          ...value('  - ', difference.expected, colors.green),
          ...value('  + ', difference.actual, colors.red),
        ]
      : []),
    ...frames,
    ...(hint ? [colors.yellow(`hint: ${oneLine(hint)}`)] : []),
  ];
}

/** A crash's own last words are in its report. */
function logLines({ log = [], crashReport }: Attempt): string[] {
  const entries = crashReport ? log.filter(({ level }) => level !== 'F') : log;
  return entries.flatMap(({ level, tag, message }) =>
    linesOf(message).map((line) => `${level} ${oneLine(tag)}: ${line}`),
  );
}

function linesOf(text: string | undefined): string[] {
  if (!text) return [];
  const lines = visibleOutput(text)
    .replace(/\r?\n$/, '')
    .split(/\r\n|\r|\n/);
  return lines.map((line) => {
    const cut = line.length - MAX_LINE_CHARS;
    const half = MAX_LINE_CHARS / 2;
    const shown = cut > 0 ? `${line.slice(0, half)}[... ${count(cut, 'character')} cut ...]${line.slice(-half)}` : line;
    return shown.replace(/^\t+/, (tabs) => '  '.repeat(tabs.length));
  });
}

function section(name: string, lines: string[], limit: number, colors: Colors): string[] {
  if (lines.length === 0) return [];
  const hidden = lines.length - limit;
  const mark = `[... ${count(hidden, 'line')} cut ...]`;
  const shown = hidden > 1 ? [...lines.slice(0, limit / 2), mark, ...lines.slice(-limit / 2)] : lines;
  return [colors.dim(`${name}:`), ...shown.map((line) => `  ${line}`)];
}
