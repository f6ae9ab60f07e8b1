// JUnit's summary at the end of a run. Up to version 1.6, AndroidJUnitRunner tells of a failed @AfterClass nowhere else.

const HEADING = /^There (?:was|were) (\d+) failures?:$/m;
/** A message may have a numbered list too, but only a trace ends in a frame. */
const NEXT_ENTRY = /(?<=^\t.*\n\n?)(?=\d+\) )/m;

export interface ListedFailure {
  /** A class, or `method(class)`. */
  header: string;
  stack: string;
}

/** Those of the summary's failures that have none of these headers. */
export function untoldFailures(summary: string, told: string[]): ListedFailure[] {
  const heading = HEADING.exec(summary);
  if (heading === null) return [];
  const list = summary.slice(heading.index + heading[0].length).replace(/\n+FAILURES!!!\n[^\n]*\n*$/, '\n');
  const mentions = [...new Set(told)].reduce((sum, header) => sum + list.split(`) ${header}\n`).length - 1, 0);
  if (mentions >= Number(heading[1])) return [];
  return list
    .trimStart()
    .split(NEXT_ENTRY)
    .map((entry) => entry.replace(/^\d+\) /, ''))
    .filter((entry) => !told.some((header) => entry.startsWith(`${header}\n`)))
    .map((entry) => ({ header: entry.split('\n', 1).join(), stack: entry.slice(entry.indexOf('\n') + 1) }));
}
