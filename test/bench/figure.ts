// One line of the benchmark's table.

export interface Figure {
  name: string;
  /** What was measured, in words. */
  measured: string;
  /** The number that a target is about. */
  result?: { value: number; unit: string; limit?: number };
}

export function inSeconds(seconds: number): string {
  return `${seconds.toFixed(seconds < 1 ? 3 : seconds < 10 ? 2 : 1)} s`;
}

export function ratio(name: string, seconds: number, other: [name: string, seconds: number], limit?: number): Figure {
  const measured = `${inSeconds(seconds)}; ${other[0]} ${inSeconds(other[1])}`;
  return { name, measured, result: { value: seconds / other[1], unit: '×', limit } };
}

export function memory(name: string, megabytes: number, limit: number): Figure {
  return { name, measured: 'peak resident memory', result: { value: megabytes, unit: ' MB', limit } };
}

export function isMissed({ result }: Figure): boolean {
  return result?.limit !== undefined && !(result.value <= result.limit);
}

export function tableRow(figure: Figure): string {
  const { value, unit = '', limit } = figure.result ?? {};
  const outcome = value === undefined ? '' : `${value.toFixed(unit === ' MB' ? 0 : 2)}${unit}`;
  const target = limit === undefined ? '' : `at most ${limit}${unit}${isMissed(figure) ? ': MISSED' : ''}`;
  return `${figure.name.padEnd(44)}${figure.measured.padEnd(44)}${outcome.padEnd(10)}${target}`.trimEnd();
}
