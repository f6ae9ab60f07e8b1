// Puts each difference between ART and the JVM down to a cause.
import type { Failure } from '../../../core/failure.js';
import { CLASS_RESULTS, fullTestName, withoutCaseIndex, type TestId } from '../../../core/test-id.js';
import { RootCauses, rootOf, type Chain } from '../../../crash/diagnose/root-cause.js';
import type { Attempt, JvmCause, JvmDifference, TestResult } from '../../../events/events.js';
import { isFailing } from '../../../events/totals.js';
import { oneSided } from './one-sided.js';
import type { Cause, Evidence } from './rule.js';
import { RULES } from './rules.js';
import { unnamedCause } from './unnamed.js';

export interface Difference extends JvmDifference {
  art?: TestResult;
  jvm?: TestResult;
}

export interface Circumstances {
  code: Evidence['code'];
  /** By serial. */
  devices: ReadonlyMap<string, Evidence['device']>;
  /** By the full name of a result on ART. */
  proven?: ReadonlyMap<string, Cause>;
}

/** One side's results, in the order in which they came. */
class Side {
  readonly #chains = new Map<Failure, Chain>();
  readonly #failing = new Map<string, TestResult>();
  readonly #methods = new Set<string>();

  constructor(results: TestResult[]) {
    const roots = new RootCauses();
    for (const result of results) {
      this.#methods.add(withoutCaseIndex(fullTestName(result)));
      if (!isFailing(result.verdict)) continue;
      this.#failing.set(fullTestName(result), result);
      // The method's later cases end with the VM.
      if (result.verdict === 'crashed') this.#failing.set(withoutCaseIndex(fullTestName(result)), result);
      for (const failure of result.failures ?? []) this.#chains.set(failure, roots.chainOf(failure));
    }
  }

  hasMethodOf(test: TestId): boolean {
    return this.#methods.has(withoutCaseIndex(fullTestName(test)));
  }

  chainOf({ failures: [failure] = [] }: Attempt): Chain | undefined {
    return failure && this.#chains.get(failure);
  }

  /** The test's own failure, or else that of the source of cases or the set-up which kept it from running. */
  culpritOf({ className, name }: TestId, own?: TestResult, other?: TestResult): TestResult | undefined {
    if (own && own.verdict !== 'not-run') return isFailing(own.verdict) ? own : undefined;
    const around = className.split('$').map((_, index, parts) => parts.slice(0, parts.length - index).join('$'));
    // Tests that a suite would have made have classes of their own.
    const unit = own?.unit ?? other?.unit;
    if (unit !== undefined) around.push(unit);
    const names = [`${className}#${withoutCaseIndex(name)}`, ...around.map((each) => `${each}#${CLASS_RESULTS.setUp}`)];
    return names.map((each) => this.#failing.get(each)).find(Boolean);
  }
}

/** Most tests first. */
export function explain(
  differences: Difference[],
  results: { art: TestResult[]; jvm: TestResult[] },
  circumstances: Circumstances,
): JvmCause[] {
  const sides = { art: new Side(results.art), jvm: new Side(results.jvm) };
  const causes = new Map<string, JvmCause>();
  for (const [index, difference] of differences.entries()) {
    const cause = causeOf(difference, sides, circumstances);
    const group = causes.get(cause.title) ?? { ...cause, differences: [] };
    causes.set(cause.title, group);
    group.differences.push(index);
  }
  return [...causes.values()].sort((a, b) => b.differences.length - a.differences.length);
}

function causeOf(
  difference: Difference,
  sides: Record<'art' | 'jvm', Side>,
  { code, devices, proven }: Circumstances,
): Cause {
  const { test, art, jvm } = difference;
  const onArt = sides.art.culpritOf(test, art, jvm);
  if (onArt) {
    const [chain, failure, device] = [sides.art.chainOf(onArt), onArt.failures?.[0], devices.get(onArt.device ?? '')];
    if (onArt.verdict !== 'failed' || !chain || !failure) return unnamedCause('ART', test.className, onArt);
    const root = rootOf(chain);
    const printed = `${onArt.stdout ?? ''}\n${onArt.stderr ?? ''}`;
    const evidence = device && { failure, chain, root, values: valuesOf(failure), printed, device, code };
    for (const rule of RULES) {
      const cause = evidence && rule(evidence);
      if (cause) return cause;
    }
    return proven?.get(fullTestName(onArt)) ?? unnamedCause('ART', test.className, onArt, root);
  }
  const onJvm = sides.jvm.culpritOf(test, jvm, art);
  const chain = onJvm && sides.jvm.chainOf(onJvm);
  if (onJvm) return unnamedCause('the JVM', test.className, onJvm, chain && rootOf(chain));
  if (art?.verdict === 'not-run') return unnamedCause('ART', test.className, art);
  if (!art || !jvm) return oneSided(difference, (art ? sides.jvm : sides.art).hasMethodOf(test));
  return art.verdict === 'passed'
    ? unnamedCause('the JVM', test.className, jvm)
    : unnamedCause('ART', test.className, art);
}

const VALUES_IN_MESSAGES = [
  ['expected:<', '> but was:<'],
  ['expected [', '] but found ['],
] as const;

/** TestNG has the values only in its message, and so has JUnit 4 for anything but two strings. */
function valuesOf({ expected, actual, message, isAssertion }: Failure): Evidence['values'] {
  if (expected !== undefined && actual !== undefined) return { expected, actual };
  for (const [opening, between] of isAssertion ? VALUES_IN_MESSAGES : []) {
    const [start, middle] = [message.indexOf(opening), message.indexOf(between)];
    if (start < 0 || middle < start) continue;
    return {
      expected: message.slice(start + opening.length, middle),
      actual: message.slice(middle + between.length, -1),
    };
  }
  return undefined;
}
