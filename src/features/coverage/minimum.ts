// --coverage-min.
import { grouped } from '../../core/words.js';
import { percentOf, type CoverageCounts } from '../../events/measured.js';

export function unitOf(minimum: string): 'lines' | 'branches' {
  return minimum.startsWith('branch') ? 'branches' : 'lines';
}

/** `minimums` have passed the option's pattern. */
export function shortfallsOf(total: CoverageCounts, minimums: string[]): string[] {
  return minimums.flatMap((text) => {
    const least = parseFloat(text.replace(/.*=/, ''));
    const unit = unitOf(text);
    const ratio = total[unit];
    const [covered, all] = ratio;
    // Code may have no branches, but lines are missing only because it was compiled without their numbers.
    if (all === 0 && unit === 'lines' && least > 0)
      return ['the classes have no line numbers, so --coverage-min fails'];
    if (all === 0 || Number(((100 * covered) / all).toFixed(10)) >= least) return [];
    const counts = `${grouped(covered)} of ${grouped(all)}`;
    return [`${percentOf(ratio)} of ${unit} are covered (${counts}), and --coverage-min asks for ${least}%`];
  });
}
