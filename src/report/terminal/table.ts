import { oneLine } from './problem.js';

/** A line for each row, with the columns lined up. */
export function aligned(rows: string[][], isNumeric: (column: number) => boolean, gap = '  '): string[] {
  const shown = rows.map((row) => row.map(oneLine));
  const widths = shown[0]?.map((_, column) => shown.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  const pad = (cell: string, column: number): string =>
    isNumeric(column) ? cell.padStart(widths?.[column] ?? 0) : cell.padEnd(widths?.[column] ?? 0);
  return shown.map((row) => row.map(pad).join(gap).trimEnd());
}
