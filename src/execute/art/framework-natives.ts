// dalvikvm starts faster than app_process, but lacks the framework's natives. So a run stays with it until a test fails
// for that lack, and a run that passes without them never changes.
import type { Attempt } from '../../events/events.js';
import { isFailing } from '../../events/totals.js';
import type { Fact, Worker } from '../executor.js';

const MISSING_NATIVE = /No implementation found for \S+ ((?:android|com\.android\.internal)\.[\w.$]+)\(/;
/** `Looper.getMainLooper()` needs no native to return null. */
const MISSING_LOOPER = /android\.os\.Looper\.[^']*'(?: in method '[^']*')? on a null object reference/;

/** What the attempt lacked. ART logs each native that it cannot find, even if the error is caught. */
export function frameworkNeedOf({ failures = [], log = [] }: Attempt): string | undefined {
  const texts = [...failures.map(({ trace }) => trace), ...log.map(({ message }) => message)];
  const native = texts.map((text) => MISSING_NATIVE.exec(text)?.[1]).find(Boolean);
  return native ?? (texts.some((text) => MISSING_LOOPER.test(text)) ? "the main thread's Looper" : undefined);
}

/** A worker that stops at the first such failure, which it marks as provisional. */
export function endingAtMissingNatives(worker: Worker, onNeed: (need: string, className: string) => void): Worker {
  async function* facts(): AsyncGenerator<readonly Fact[]> {
    for await (const chunk of worker.facts) {
      for (const [index, fact] of chunk.entries()) {
        if (fact.kind !== 'outcome' && fact.kind !== 'scope') continue;
        const need = !fact.replayed && isFailing(fact.attempt.verdict) && frameworkNeedOf(fact.attempt);
        if (!need) continue;
        onNeed(need, (fact.kind === 'scope' ? fact.scope : fact.test).className);
        // No job can ask for a tear-down alone, so its failure stands.
        if (fact.kind === 'scope' && fact.phase === 'tear-down') continue;
        yield [...chunk.slice(0, index), { ...fact, isProvisional: true }, { kind: 'ended', how: 'stopped' }];
        return;
      }
      yield chunk;
    }
  }
  return { capacity: worker.capacity, submit: (job) => worker.submit(job), end: () => worker.end(), facts: facts() };
}
