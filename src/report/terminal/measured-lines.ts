// Coverage and the profile at the end of a run.
import { dirname, join } from 'node:path';
import { count } from '../../core/words.js';
import type { Measured, Profile } from '../../events/measured.js';
import { coverageTable, profileTable } from '../measured-tables.js';
import type { Colors } from './console.js';
import { oneLine, shortPath } from './problem.js';
import { aligned } from './table.js';

const MAX_NAME_WIDTH = 90;

export function measuredLines({ coverage, profile }: Measured, colors: Colors): string[] {
  const lines = profile ? [...profileLines(profile, colors), ''] : [];
  if (coverage === undefined) return lines;
  return [
    ...lines,
    ...tableLines(coverageTable(coverage), colors),
    colors.dim(`  report: ${oneLine(shortPath(join(coverage.folder, 'html', 'index.html')))}`),
    ...coverage.shortfalls.map((text) => `${colors.red('FAIL')}  ${oneLine(text)}`),
    '',
  ];
}

export function profileLines(profile: Profile, colors: Colors): string[] {
  const [first = '', second] = profile.traces;
  const where = second ? `${count(profile.traces.length, 'file')} in ${shortPath(dirname(first))}` : shortPath(first);
  return [...tableLines(profileTable(profile), colors), colors.dim(`  trace: ${oneLine(where)}`)];
}

/** A long name keeps its end, which says most. */
function tableLines(table: string[][], colors: Colors): string[] {
  const shortened = (name: string): string =>
    name.length > MAX_NAME_WIDTH ? `…${name.slice(1 - MAX_NAME_WIDTH)}` : name;
  const rows = table.map(([name = '', ...cells], index) => [
    `${index > 0 ? '  ' : ''}${shortened(oneLine(name))}`,
    ...cells,
  ]);
  return aligned(rows, (column) => column > 0, '   ').map((line, index) => (index === 0 ? colors.bold(line) : line));
}
