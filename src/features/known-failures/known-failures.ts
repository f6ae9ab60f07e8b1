// A run's known failures: which results they excuse, which have started to pass, and --update-known.
import { existsSync, realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { writeFileAtomically } from '../../core/atomic-file.js';
import { messageOf, UserError } from '../../core/errors.js';
import { withFileLock } from '../../core/file-lock.js';
import { mayBeSameModule, withModule, type TestId } from '../../core/test-id.js';
import { count } from '../../core/words.js';
import { headlineOf, RootCauses } from '../../crash/diagnose/root-cause.js';
import type { TestResult } from '../../events/events.js';
import { resultsIn } from '../../events/passes.js';
import type { Emitted, Sink } from '../../events/sink.js';
import { firstFew, groupBy, unique } from '../../core/collections.js';
import { isWholeUnit, type Unit } from '../../plan/plan.js';
import { isExcusable } from '../../run/ledger/attempts.js';
import { holdsOn, namesFor, type KnownEntry } from './entry.js';
import { parseKnownFile, readKnownFile, rewritten } from './known-file.js';
import { Observations, spellings } from './observations.js';
import type { Feature } from '../../run/feature.js';
import type { RunEnvironment } from '../../session/environment.js';
import type { KnownOptions } from './options.js';
import { updateFor } from './update.js';

export function knownFailures(path: string, options: KnownOptions, { signal, emit }: RunEnvironment): Feature {
  const known = new KnownFailures(path, options.updateKnown);
  return {
    sink: known,
    excuse: options.known ? known.reasonFor : undefined,
    async conclude({ units }) {
      for (const message of await known.conclude(signal.aborted ? [] : units)) emit({ type: 'notice', message });
    },
  };
}

export class KnownFailures implements Sink {
  readonly #path: string;
  readonly #updates: boolean;
  readonly #entries: KnownEntry[];
  readonly #byTest: Map<string, KnownEntry[]>;
  readonly #bySerial = new Map<string, Observations>();
  #unlistable = 0;

  /** Throws if the file cannot be read, so that no update replaces it. */
  constructor(path: string, updates: boolean) {
    const file = readKnownFile(path);
    if (!file && !updates) throw new UserError(`no such file: ${path}`, 'write it with --update-known');
    this.#path = path;
    this.#updates = updates;
    this.#entries = file?.entries ?? [];
    this.#byTest = groupBy(this.#entries, ({ test }) => test);
  }

  /** Why the test is expected to fail on that device, if it is. */
  readonly reasonFor = (test: TestId, serial: string | undefined): string | undefined => {
    const platform = this.#bySerial.get(serial ?? '')?.platform;
    const listed = namesFor(test).flatMap((name) => this.#byTest.get(name) ?? []);
    return platform && listed.find((entry) => holdsOn(entry, platform) && mayBeSameModule(entry, test))?.reason;
  };

  write(events: readonly Emitted[]): void {
    for (const event of events) {
      if (event.type === 'device-joined') {
        const { serial, apiLevel, abi } = event.device;
        const alike = this.#seen.find(({ platform }) => platform.apiLevel === apiLevel && platform.abi === abi);
        this.#bySerial.set(serial, alike ?? new Observations({ apiLevel, abi }));
      }
      for (const result of resultsIn(event)) {
        if (result.scope === 'run' || (result.verdict === 'not-run' && !isExcusable(result))) this.#unlistable++;
        else this.#bySerial.get(result.device ?? '')?.add(result);
      }
    }
  }

  close(): void {}

  /** Updates the file if asked to, and returns the notices. `finished` ran to their ends. */
  async conclude(finished: Unit[]): Promise<string[]> {
    const namesOf = (unit: Unit): string[] =>
      spellings(
        unit.classes.map(({ className }) => className),
        unit,
      );
    const whole = new Set(finished.filter(isWholeUnit).flatMap(namesOf));
    if (this.#updates) return [await this.#update(whole)];
    return this.#seen.flatMap((seen) => {
      const names = this.#entries
        .filter((entry) => seen.verdictOn(entry, whole) === 'passes')
        .map((entry) => withModule(entry.test, entry));
      if (names.length === 0) return [];
      const what = count(names.length, 'known failure now passes', 'known failures now pass');
      const where = `on API ${seen.platform.apiLevel}, ${seen.platform.abi}`;
      return [`${what} ${where}: ${firstFew(names).join(', ')}; --update-known mends ${basename(this.#path)}`];
    });
  }

  get #seen(): Observations[] {
    return unique(this.#bySerial.values());
  }

  async #update(wholeClasses: ReadonlySet<string>): Promise<string> {
    const path = existsSync(this.#path) ? realpathSync(this.#path) : this.#path;
    const roots = new RootCauses();
    const reasonFor = ({ failures: [failure] = [], reason, verdict }: TestResult): string =>
      failure ? headlineOf(roots.of(failure)) : reason?.trim() || verdict;
    let notice = `${path} is up to date`;
    // It is read again, since its user or another shard may have changed it meanwhile.
    await withFileLock(path, () => {
      const file = readKnownFile(path) ?? parseKnownFile('', path);
      const { kept, added } = updateFor(file.entries, this.#seen, wholeClasses, reasonFor);
      const mended = kept.filter((entry, index) => entry !== file.entries[index]).length;
      if (added.length + mended === 0 && existsSync(path)) return;
      // What could not be read again must not replace what can.
      writeFileAtomically(path, parseKnownFile(rewritten(file, kept, added), path).text);
      notice = `updated ${path} for the next run: ${count(added.length, 'failure')} added, ${mended} now passing`;
    }).catch((error: unknown) => {
      throw error instanceof UserError ? error : new UserError(`cannot write ${path} (${messageOf(error)})`);
    });
    const rest = count(this.#unlistable, 'result');
    return this.#unlistable === 0 ? notice : `${notice}; ${rest} cannot be listed, being no test's own failure`;
  }
}
