import type { Attempt, TestResult } from '../../events/events.js';
import type { Emitted } from '../../events/sink.js';
import { isFailing } from '../../events/totals.js';
import type { TestKey } from '../../execute/executor.js';

export type Subject = Pick<TestResult, 'className' | 'name' | 'module' | 'displayName' | 'scope' | 'unit'>;

/** Why a test is expected to fail in that way, if it is. */
export type KnownRule = (test: Subject, attempt: Attempt) => string | undefined;

interface Held {
  subject: Subject;
  attempts: Attempt[];
  /** A last attempt that the next one replaces. It spends no retry. */
  provisional?: Attempt;
}

/** Turns the attempts at a unit's tests into results, holding a failure back for as long as it has retries left. */
export class Attempts {
  readonly #retries: number;
  readonly #repetition: number | undefined;
  readonly #known: KnownRule | undefined;
  readonly #held = new Map<TestKey, Held>();

  constructor(retries: number, repetition: number | undefined, known?: KnownRule) {
    this.#known = known;
    this.#retries = retries;
    this.#repetition = repetition;
  }

  get held(): ReadonlyMap<TestKey, Readonly<Held>> {
    return this.#held;
  }

  add(key: TestKey, subject: Subject, attempt: Attempt, mayRetryNew = true): Emitted {
    const { subject: first = subject, attempts: earlier = [], provisional } = this.#held.get(key) ?? {};
    const hasRetry = earlier.length < this.#retries && (mayRetryNew || earlier.length > 0);
    if (isFailing(attempt.verdict) && hasRetry && !this.#excused(first, attempt, earlier)) {
      this.#held.set(key, { subject: first, attempts: [...earlier, attempt] });
      return { type: 'attempt-failed', test: { className: first.className, name: first.name }, attempt };
    }
    // A retry that does not run leaves the failure standing.
    if (earlier.length > 0 && (attempt.verdict === 'not-run' || attempt.verdict === 'skipped'))
      return this.release(key);
    if (provisional && attempt.verdict === 'not-run') return this.release(key);
    this.#held.delete(key);
    return this.result(first, attempt, earlier);
  }

  holdProvisionally(key: TestKey, subject: Subject, provisional: Attempt): void {
    this.#held.set(key, { subject, attempts: [], ...this.#held.get(key), provisional });
  }

  /** For what is no test itself, and so needs no result once it has passed. */
  forgetIfProvisional(key: TestKey): void {
    if (this.#held.get(key)?.attempts.length === 0) this.#held.delete(key);
  }

  /** Gives up on the retries of a failure that is held. */
  release(key: TestKey): Emitted {
    const { subject, attempts: counted, provisional } = this.#held.get(key) as Held;
    const attempts = counted.length === 0 && provisional ? [provisional] : counted;
    this.#held.delete(key);
    return this.result(subject, attempts.at(-1) as Attempt, attempts.slice(0, -1));
  }

  /** A verdict that no retry can change. */
  result({ className, name, displayName, scope, unit }: Subject, attempt: Attempt, earlier: Attempt[] = []): Emitted {
    const result: TestResult = {
      className,
      name,
      ...attempt,
      ...this.#excused({ className, name, displayName }, attempt, earlier),
      ...(displayName !== undefined && { displayName }),
      ...(scope && { scope }),
      ...(unit !== undefined && { unit }),
      ...(earlier.length > 0 && { earlierAttempts: earlier }),
      ...(this.#repetition !== undefined && { repetition: this.#repetition }),
    };
    return { type: 'test-finished', result };
  }

  /** A retry follows a failure that was not known, on another device, and cannot excuse that. */
  #excused(test: Subject, attempt: Attempt, earlier: Attempt[]): Pick<Attempt, 'verdict' | 'known'> | undefined {
    const reason = earlier.length === 0 && isExcusable(attempt) ? this.#known?.(test, attempt) : undefined;
    return reason === undefined ? undefined : { verdict: 'skipped', known: { reason, verdict: attempt.verdict } };
  }
}

/** Whether a listed test may end so. One that artrun lost or gave up on has not failed as expected. */
export function isExcusable({ verdict, isBehindFailure }: Attempt): boolean {
  return isFailing(verdict) || isBehindFailure === true;
}

export function notRun(reason: string): Attempt {
  return { verdict: 'not-run', durationMs: 0, reason };
}

export function behindFailure(reason: string): Attempt {
  return { ...notRun(reason), isBehindFailure: true };
}
