import { fullTestName, type TestId } from '../../core/test-id.js';
import type { Attempt, TestResult } from '../../events/events.js';
import type { Outbox } from '../outbox.js';
import type { PackedPasses } from '../../events/passes.js';
import { isFailing } from '../../events/totals.js';

export type Subject = Pick<TestResult, 'className' | 'name' | 'displayName' | 'scope'> & { uniqueId?: string };

export interface VerdictContext {
  outbox: Outbox;
  retries: number;
  /** Called at once for a failure that will not be retried, ahead of its event. */
  onFailure(): void;
}

/** Turns the attempts at a unit's tests into results, holding a failure back for as long as it has retries left. */
export class Verdicts {
  readonly #context: VerdictContext;
  readonly #repetition: number | undefined;
  readonly #held = new Map<string, { subject: Subject; attempts: Attempt[] }>();

  constructor(context: VerdictContext, repetition: number | undefined) {
    this.#context = context;
    this.#repetition = repetition;
  }

  get held(): Subject[] {
    return [...this.#held.values()].map(({ subject }) => subject);
  }

  isHeld(test: TestId): boolean {
    return this.#held.has(fullTestName(test));
  }

  /** The short way, for first attempts that passed with nothing more to say. */
  addPlainPasses(passes: PackedPasses): void {
    this.#context.outbox.send({ ...passes, repetition: this.#repetition });
  }

  /** A failing attempt may still gain its log and hints, so it is read only when its event's turn comes. */
  add(subject: Subject, attempt: Attempt, mayRetry = true): void {
    const key = fullTestName(subject);
    const earlier = this.#held.get(key)?.attempts ?? [];
    this.#held.delete(key);
    if (mayRetry && isFailing(attempt.verdict) && earlier.length < this.#context.retries) {
      this.#held.set(key, { subject, attempts: [...earlier, attempt] });
      const test = { className: subject.className, name: subject.name };
      this.#context.outbox.send({ type: 'attempt-failed', test, attempt });
      return;
    }
    // A retry that does not run leaves the failure standing.
    const stands = attempt.verdict === 'not-run' || attempt.verdict === 'skipped' ? earlier.pop() : undefined;
    this.#finish(subject, stands ?? attempt, earlier);
  }

  /** Gives up on the retries that are still owed. */
  releaseAll(): void {
    for (const subject of this.held) this.add(subject, { verdict: 'not-run', durationMs: 0 });
  }

  #finish({ className, name, displayName, scope }: Subject, attempt: Attempt, earlierAttempts: Attempt[]): void {
    const details = {
      ...(displayName !== undefined && { displayName }),
      ...(scope && { scope }),
      ...(earlierAttempts.length > 0 && { earlierAttempts }),
      ...(this.#repetition !== undefined && { repetition: this.#repetition }),
    };
    this.#context.outbox.sendLater(() => [
      { type: 'test-finished', result: { className, name, ...attempt, ...details } },
    ]);
    if (isFailing(attempt.verdict)) this.#context.onFailure();
  }
}
