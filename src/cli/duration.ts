// Durations such as 500ms, 5s, 2m or 1h30m.

export const DURATION = '^([0-9]+(\\.[0-9]+)?(ms|s|m|h))+$';

const MILLISECONDS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** Undefined if the text is no duration. */
export function secondsIn(text: string): number | undefined {
  if (!new RegExp(DURATION).test(text)) return undefined;
  const parts = [...text.matchAll(/([\d.]+)(\D+)/g)];
  return parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (MILLISECONDS[unit] ?? 0), 0) / 1000;
}
