import { UserError } from '../../core/errors.js';
import { list, text, type OptionTable } from '../../core/option-spec.js';

export interface CoverageOptions {
  /** The folder for the reports. */
  coverage?: string;
  /** `N`, `line=N` or `branch=N`. */
  coverageMin: string[];
  coverageInclude: string[];
  coverageExclude: string[];
  coverageClasses: string[];
  coverageSources: string[];
}

export const COVERAGE_OPTIONS: OptionTable<CoverageOptions> = {
  coverage: text('Output', 'Measure coverage with JaCoCo, and write its reports into this folder', { path: 'plain' }),
  coverageMin: list('Output', 'Fail the run under this percentage of lines, or of branches as branch=N', {
    numeric: true,
    form: ['^((line|branch)=)?(100|[0-9]{1,2}([.][0-9]+)?)%?$', 'a percentage such as 80, line=80 or branch=62.5'],
  }),
  coverageInclude: list('Output', 'Measure only classes that match, such as com.example.*'),
  coverageExclude: list('Output', 'Measure no class that matches'),
  coverageClasses: list('Output', "A folder or jar of an instrumented APK's class files", { path: 'plain' }),
  coverageSources: list('Output', 'A further folder of sources for the pages of coverage', { path: 'plain' }),
};

export type ClassPatterns = Record<'include' | 'exclude', string[]>;

export function patternsOf({ coverageInclude, coverageExclude }: CoverageOptions): ClassPatterns {
  return { include: coverageInclude, exclude: coverageExclude };
}

/** A minimum would pass in silence if nothing is measured, or if it is meant as a ratio, as JaCoCo writes it. */
export function checkMinimums({ coverage, coverageMin }: CoverageOptions): void {
  for (const minimum of coverageMin) {
    const [, unit = '', number = ''] = /^(\w+=)?([\d.]+)$/.exec(minimum) ?? [];
    if (Number(number) === 0 || Number(number) > 1) continue;
    const percent = Number((Number(number) * 100).toPrecision(10));
    throw new UserError(
      `--coverage-min ${minimum} may mean ${percent}% or ${number}%`,
      `write ${unit}${percent} or ${minimum}%`,
    );
  }
  if (coverage !== undefined || coverageMin.length === 0) return;
  throw new UserError('--coverage-min needs --coverage', 'name a folder for the reports, as in --coverage coverage');
}
