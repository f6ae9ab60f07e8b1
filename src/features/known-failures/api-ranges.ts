// The API levels of a known failure: `30`, `"26-29"`, `"34+"`, or several with commas.

export type ApiRange = [from: number, to: number];

export const EVERY_LEVEL: ApiRange[] = [[1, Infinity]];

/** Undefined if it is not written so. */
export function parseRanges(written: unknown): ApiRange[] | undefined {
  if (typeof written !== 'string' && typeof written !== 'number') return undefined;
  const ranges = String(written)
    .split(',')
    .map((part): ApiRange => {
      const [, from, to = from, isOpen] = /^(\d{1,3})(?: ?[-–] ?(\d{1,3})|(\+))?$/.exec(part.trim()) ?? [];
      return [Number(from), isOpen ? Infinity : Number(to)];
    });
  return ranges.every(([from, to]) => from <= to) ? ranges : undefined;
}

export function formatRanges(ranges: ApiRange[]): string | number {
  const text = ranges
    .toSorted(([a], [b]) => a - b)
    .map(([from, to]) => (from === to ? from : to === Infinity ? `${from}+` : `${from}-${to}`))
    .join(', ');
  return /^\d+$/.test(text) ? Number(text) : text;
}

export function hasLevel(ranges: ApiRange[], level: number): boolean {
  return ranges.some(([from, to]) => from <= level && level <= to);
}

export function withoutLevel(ranges: ApiRange[], level: number): ApiRange[] {
  return ranges
    .flatMap(([from, to]): ApiRange[] => [
      [from, Math.min(to, level - 1)],
      [Math.max(from, level + 1), to],
    ])
    .filter(([from, to]) => from <= to);
}
