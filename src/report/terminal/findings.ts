// A crash or a hang that `artrun crash` found, once for all its repeats.
import type { Group } from '../../crash/diagnose/repeats.js';
import { formatHang } from '../../crash/format/format-hang.js';
import { formatCrash } from '../../crash/format/format.js';
import type { Crash, Hang } from '../../events/crash.js';
import type { Colors } from './console.js';
import { oneLine } from './problem.js';

const MAX_FILES = 3;

export function findingLines({ reports, count }: Group<Crash | Hang>, colors: Colors): string[] {
  // The latest is never shortened, but what was not understood in any of them must be told.
  const shown = (reports.findLast(({ unread }) => unread) ?? reports.at(-1)) as Crash | Hang;
  const [label, body] = 'threads' in shown ? ['HANG', formatHang(shown)] : ['CRASH', formatCrash(shown)];
  const tally = [count > 1 && `${count} times`, reports.length > count && `in ${reports.length} reports`].filter(
    Boolean,
  );
  const files = [...new Set(reports.flatMap(({ foundIn }) => foundIn ?? []))];
  const more = files.length > MAX_FILES ? ` and ${files.length - MAX_FILES} more` : '';
  const heading = [
    colors.red(colors.bold(label)),
    colors.bold(oneLine(titleOf(shown))),
    oneLine(shown.diagnosis.summary),
  ];
  return [
    [...heading, ...(tally.length > 0 ? [`(${tally.join(', ')})`] : [])].join('  '),
    ...body.map(oneLine).map((line) => `  ${line.startsWith('hint:') ? colors.yellow(line) : line}`),
    ...(files.length > 0 ? [`  found in: ${oneLine(files.slice(0, MAX_FILES).join(', '))}${more}`] : []),
  ];
}

function titleOf(found: Crash | Hang): string {
  const { process, pid } = found;
  const [threadName, fallback] =
    'threads' in found ? [undefined, 'a thread dump'] : [found.threadName, `a ${found.kind} crash`];
  const parts = [process, pid === undefined ? undefined : `pid ${pid}`, threadName && `thread "${threadName}"`];
  return parts.filter(Boolean).join(', ') || fallback;
}
