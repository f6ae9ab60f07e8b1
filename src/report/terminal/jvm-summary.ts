// The answer of --compare-jvm, on one screen.
import { count, grouped } from '../../core/words.js';
import type { JvmCompared } from '../../events/events.js';
import { firstNames, jvmGroups, jvmHeadline } from '../jvm-groups.js';
import type { Colors } from './console.js';
import { oneLine } from './problem.js';

const MAX_LINES = 32;
const MAX_NAMES = 2;

export function jvmSummaryLines(event: JvmCompared, colors: Colors): string[] {
  const groups = jvmGroups(event);
  const width = grouped(groups[0]?.members.length ?? 0).length + 2;
  const indent = ' '.repeat(width + 2);
  const lines: string[] = [];
  const advised = new Set<string | undefined>([undefined]);
  let shown = 0;
  for (const group of groups) {
    if (lines.length >= MAX_LINES - 2) break;
    const { title, advice, members, isExplained } = group;
    const amount = colors.bold(grouped(members.length).padStart(width));
    lines.push(`${amount}  ${isExplained ? oneLine(title) : colors.yellow(oneLine(title))}`);
    if (!advised.has(advice)) lines.push(`${indent}${oneLine(advice ?? '')}`);
    advised.add(advice);
    lines.push(colors.dim(`${indent}${oneLine(firstNames(group, MAX_NAMES))}`));
    shown++;
  }
  const rest = groups.slice(shown);
  const tests = grouped(rest.reduce((sum, { members }) => sum + members.length, 0)).padStart(width);
  return [
    ...(groups.length > 0 ? [`${colors.yellow('DIFFERS')}  from the JVM, by cause:`] : []),
    ...lines,
    ...(rest.length > 0 ? [`${tests}  in ${count(rest.length, 'more group')}; --html shows them all`] : []),
    jvmHeadline(event),
  ];
}
