// The results that make one <testsuite>, and the quick way to write those that are silent passes.
import type { TestResult } from '../../events/events.js';
import { visibleText } from '../visible-text.js';

export interface Suite {
  className: string;
  /** The module, device and repetition, where a name has several results. */
  group: string | undefined;
  results: TestResult[];
  onlySilentPasses: boolean;
  counts: Counts;
}

export type Counts = Record<'tests' | 'failures' | 'errors' | 'skipped' | 'durationMs', number>;

/** JUnit XML calls a broken assertion a failure, and anything else an error. */
export function isAssertionFailure({ verdict, failures }: Pick<TestResult, 'verdict' | 'failures'>): boolean {
  return verdict === 'failed' && failures?.[0]?.isAssertion === true;
}

/** Surefire's older schemas allow three decimals at most. */
export function seconds(durationMs: number): string {
  return durationMs < 0.5 ? '0.000' : (durationMs / 1000).toFixed(3);
}

/** The group goes in brackets, where Surefire puts its `reportNameSuffix`. */
export function suiteName({ className, group }: Suite): string {
  return group === undefined ? className : `${className}(${group})`;
}

/** Jenkins tells cases apart by this and their name alone, and takes what precedes the last dot for the package. */
export function caseClassName({ className, group }: Suite): string {
  return group === undefined ? className : `${className}(${group.replaceAll('.', '_')})`;
}

export function countAttributes({ tests, failures, errors, skipped, durationMs }: Counts): string {
  return `time="${seconds(durationMs)}" tests="${tests}" failures="${failures}" errors="${errors}" skipped="${skipped}"`;
}

export function plainSuiteXml(suite: Suite): string {
  const attributes = `name="${escaped(suiteName(suite))}" ${countAttributes(suite.counts)}${groupAttribute(suite)}`;
  return `  <testsuite ${attributes}>\n    ${plainCasesXml(suite, suite.results)}\n  </testsuite>\n`;
}

/** The first line is not indented. */
export function plainCasesXml(suite: Suite, passes: TestResult[]): string {
  const start = `<testcase classname="${escaped(caseClassName(suite))}" name="`;
  const end = `"${groupAttribute(suite)}/>`;
  return passes
    .map(({ name, durationMs }) => `${start}${escaped(name)}" time="${seconds(durationMs)}${end}`)
    .join('\n    ');
}

function groupAttribute({ group }: Suite): string {
  return group === undefined ? '' : ` group="${escaped(group)}"`;
}

function escaped(text: string): string {
  if (/^[\w.$[\]]*$/.test(text)) return text;
  return visibleText(text).replace(/[&<>"\t\n\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}
