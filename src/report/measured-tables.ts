// Coverage and profiles as tables of text, for the terminal and the job summary. The first row has the titles.
import { grouped } from '../core/words.js';
import { percentOf, type Coverage, type CoverageCounts, type Profile, type Ratio } from '../events/measured.js';

const MAX_ROWS = 10;

/** The parts with most lines missed, and then the total. */
export function coverageTable({ total, parts }: Coverage): string[][] {
  const missed = ({ lines: [covered, all] }: CoverageCounts): number => all - covered;
  const cell = (ratio: Ratio): string => `${percentOf(ratio)} of ${grouped(ratio[1])}`;
  const row = (name: string, { lines, branches, methods }: CoverageCounts): string[] => [
    name,
    ...[lines, branches, methods].map((ratio) => (ratio[1] === 0 ? '-' : cell(ratio))),
  ];
  const withCode = parts.filter(({ methods }) => methods[1] > 0);
  const shown = withCode.toSorted((a, b) => missed(b) - missed(a) || (a.name < b.name ? -1 : 1)).slice(0, MAX_ROWS);
  const rest = withCode.length - shown.length;
  return [
    ['Coverage', 'Lines', 'Branches', 'Methods'],
    ...shown.map((part) => row(part.name, part)),
    row(rest > 0 ? `Total, with ${grouped(rest)} more` : 'Total', total),
  ];
}

export function profileTable({ totalMicroseconds, hottest }: Profile): string[][] {
  const share = (microseconds: number): string => `${((100 * microseconds) / totalMicroseconds).toFixed(1)}%`;
  return [
    [`Hottest methods, of ${grouped(Math.round(totalMicroseconds / 1000))} ms of CPU`, 'Self', 'Total'],
    ...hottest.slice(0, MAX_ROWS).map(({ method, self, total }) => [method, share(self), share(total)]),
  ];
}
