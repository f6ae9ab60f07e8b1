// --mapping in a run: failures get their original names before the ledger, and so any report, sees them.
import { messageOf } from '../../core/errors.js';
import { readMappingId } from '../../core/mapping-file.js';
import type { Retrace } from '../../crash/retrace/r8.js';
import type { Attempt } from '../../events/events.js';
import type { DeviceExecutor, Fact, Worker } from '../../execute/executor.js';
import type { Feature } from '../../run/feature.js';
import type { RunContext } from '../../run/steps/context.js';

type Restore = (facts: readonly Fact[]) => Promise<readonly Fact[]>;

/** Throws if a mapping cannot be read. R8 is not looked for until a test fails. */
export function retracing(context: RunContext): Feature {
  return {
    async wrapExecutor({ options: { mapping } }) {
      await Promise.all(mapping.map(readMappingId));
      return mapping.length > 0 ? restoringWith(restorer(mapping, context)) : undefined;
    },
  };
}

function restoringWith(restoreFacts: Restore): (plain: DeviceExecutor) => DeviceExecutor {
  return (plain) => ({
    serial: plain.serial,
    offers: plain.offers,
    get device() {
      return plain.device;
    },
    open: (signal) => plain.open(signal),
    traits: () => plain.traits(),
    start: async (...terms) => restoring(await plain.start(...terms), restoreFacts),
    close: () => plain.close(),
    awaitReturn: (signal) => plain.awaitReturn(signal),
  });
}

function restoring(worker: Worker, restoreFacts: Restore): Worker {
  async function* facts(): AsyncIterable<readonly Fact[]> {
    for await (const chunk of worker.facts) yield await restoreFacts(chunk);
  }
  return { capacity: worker.capacity, submit: (job) => worker.submit(job), end: () => worker.end(), facts: facts() };
}

function restorer(mappings: string[], { emit, signal, trace }: RunContext): Restore {
  let retrace: Retrace | undefined;
  let isBroken = false;
  return async (facts) => {
    if (isBroken || !facts.some(troubleIn)) return facts;
    const copies = facts.map((fact) => (troubleIn(fact) ? structuredClone(fact) : fact));
    const attempts = copies.flatMap((fact) => troubleIn(fact) ?? []);
    const summaries = attempts.map(({ crash }) => crash?.diagnosis.summary);
    try {
      const { questionsOfAttempt, restore } = await import('../../crash/retrace/restore.js');
      const onProgress = (message: string): void => emit({ type: 'progress', message });
      retrace ??= (await import('../../crash/retrace/r8.js')).retraceWith(mappings, {
        signal,
        onProgress,
        onCommand: trace,
      });
      await restore(attempts.flatMap(questionsOfAttempt), retrace);
    } catch (error) {
      // A failure with minified names is still a failure.
      if (!isBroken && !signal.aborted) emit({ type: 'notice', message: `traces stay minified: ${messageOf(error)}` });
      isBroken = true;
      return facts;
    }
    attempts.forEach((attempt, index) => {
      if (attempt.crash && attempt.reason === summaries[index]) attempt.reason = attempt.crash.diagnosis.summary;
    });
    return copies;
  };
}

function troubleIn(fact: Fact): Attempt | undefined {
  const attempt = 'attempt' in fact ? fact.attempt : 'outside' in fact ? fact.outside : undefined;
  return (attempt?.failures ?? attempt?.crash ?? attempt?.threads) ? attempt : undefined;
}
