// How a run ends: its totals and its status.
import { firstFew, unique } from '../../core/collections.js';
import { ExitStatus, messageOf, UserError } from '../../core/errors.js';
import type { RunFinished } from '../../events/events.js';
import type { Measured } from '../../events/measured.js';
import type { Emitted, Sink } from '../../events/sink.js';
import { addToTotals, emptyTotals, failsRun, isFlaky } from '../../events/totals.js';
import type { TestModule } from '../feature.js';
import type { RunOptions } from '../options.js';

export class Tally implements Sink {
  readonly #totals = emptyTotals();
  readonly #flakyModules = new Set<string | undefined>();
  #hasFailedGate = false;

  get isEmpty(): boolean {
    return Object.values(this.#totals).every((amount) => amount === 0);
  }

  write(events: readonly Emitted[]): void {
    for (const event of events) {
      if (event.type === 'passes') this.#totals.passed += event.names.length;
      else if (event.type === 'gate-failed') this.#hasFailedGate = true;
      else if (event.type === 'test-finished') {
        addToTotals(this.#totals, event.result);
        if (isFlaky(event.result)) this.#flakyModules.add(event.result.module);
      }
    }
  }

  close(): void {}

  /** Where the run falls short of its builds, whatever the verdicts. */
  shortfallsOf(modules: TestModule[], { accept, failOnFlaky }: RunOptions): string[] {
    const where = (some: TestModule[]): string =>
      some[0]?.id ? ` of ${firstFew(some.map(({ id }) => `${id}`)).join(', ')}` : '';
    const unapplied = unique(modules.flatMap((module) => module.unapplied)).filter((name) => !accept.includes(name));
    const strict = modules.filter(
      ({ id, options }) => options.failOnFlaky && !failOnFlaky && this.#flakyModules.has(id),
    );
    return [
      ...unapplied.map((name) => {
        const setting = `the setting ${name}${where(modules.filter((module) => module.unapplied.includes(name)))}`;
        return `${setting} cannot be applied on ART; to do without it, put "accept": ${JSON.stringify([name])} in artrun.config.json`;
      }),
      ...(strict.length > 0 ? [`the build${where(strict)} fails a test that passes only when retried`] : []),
    ];
  }

  /** The status is 0 only if no test failed, none was left unrun, no gate failed, and the run was not cut short. */
  conclude(signal: AbortSignal, failOnFlaky: boolean, durationMs: number, measured: Measured = {}): RunFinished {
    const finished = { type: 'run-finished', durationMs, totals: { ...this.#totals }, ...measured } as const;
    if (!signal.aborted) {
      const fails =
        this.#hasFailedGate || failsRun(this.#totals, failOnFlaky) || (measured.coverage?.shortfalls.length ?? 0) > 0;
      return { ...finished, status: fails ? ExitStatus.failed : ExitStatus.passed };
    }
    const reason: unknown = signal.reason;
    return {
      ...finished,
      status: reason instanceof UserError ? reason.status : ExitStatus.failed,
      stopped: messageOf(reason),
    };
  }
}
