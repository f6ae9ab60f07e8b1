// A run's known failures: which results they excuse, which have started to pass, and --update-known.
import { existsSync, realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { writeFileAtomically } from '../../core/atomic-file.js';
import { messageOf, UserError } from '../../core/errors.js';
import { withFileLock } from '../../core/file-lock.js';
import { valueHider } from '../../core/secrets.js';
import { fullTestName, withModule } from '../../core/test-id.js';
import { count } from '../../core/words.js';
import type { Attempt, JvmCompared } from '../../events/events.js';
import { asItRan } from '../../events/known.js';
import { resultsIn } from '../../events/passes.js';
import type { Emitted, Sink } from '../../events/sink.js';
import { firstFew, groupBy, unique } from '../../core/collections.js';
import { isWholeUnit, type Unit } from '../../plan/plan.js';
import { isExcusable, type KnownRule, type Subject } from '../../run/ledger/attempts.js';
import { entriesFor, excuses, type Failed, type KnownEntry } from './entry.js';
import { FailureTexts } from './failure-text.js';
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
    onBuilt: (modules) => void (known.texts.hide = valueHider(modules.map((module) => module.options))),
    excuse: options.known ? known.reasonFor : undefined,
    async conclude({ units }) {
      for (const message of await known.conclude(signal.aborted ? [] : units)) emit({ type: 'notice', message });
    },
  };
}

export class KnownFailures implements Sink {
  readonly texts = new FailureTexts();
  readonly #path: string;
  readonly #updates: boolean;
  readonly #entries: KnownEntry[];
  readonly #byTest: Map<string, KnownEntry[]>;
  readonly #bySerial = new Map<string, Observations>();
  /** By the full name of a test, what the comparison with the JVM has found. */
  readonly #causes = new Map<string, string>();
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
  readonly reasonFor: KnownRule = (test, attempt) => {
    const platform = this.#bySerial.get(attempt.device ?? '')?.platform;
    const failed = this.#failed(test, attempt);
    return platform && entriesFor(test, platform, this.#byTest).find((entry) => excuses(entry, failed))?.reason;
  };

  write(events: readonly Emitted[]): void {
    for (const event of events) {
      if (event.type === 'device-joined') {
        const { serial, apiLevel, abi } = event.device;
        const alike = this.#seen.find(({ platform }) => platform.apiLevel === apiLevel && platform.abi === abi);
        this.#bySerial.set(serial, alike ?? new Observations({ apiLevel, abi }));
      }
      if (event.type === 'jvm-compared') this.#noteCauses(event);
      for (const result of resultsIn(event).map(asItRan)) {
        const failed = isExcusable(result) ? this.#failed(result, result) : undefined;
        if (result.scope === 'run' || (result.verdict === 'not-run' && !failed)) this.#unlistable++;
        else this.#bySerial.get(result.device ?? '')?.add(result, failed);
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
      const { platform, failures } = seen;
      const passing = this.#entries.filter((entry) => seen.verdictOn(entry, whole) === 'passes');
      const differing = failures.filter((failed) => {
        const listed = entriesFor(failed.test, platform, this.#byTest);
        return listed.length > 0 && !listed.some((entry) => excuses(entry, failed));
      });
      const told = (names: string[], one: string, many: string): string[] => {
        const what = `${count(names.length, one, many)} on API ${platform.apiLevel}, ${platform.abi}`;
        return names.length > 0
          ? [`${what}: ${firstFew(names).join(', ')}; --update-known mends ${basename(this.#path)}`]
          : [];
      };
      return [
        ...told(
          passing.map((entry) => withModule(entry.test, entry)),
          'known failure now passes',
          'known failures now pass',
        ),
        ...told(
          unique(differing.map(({ test }) => fullTestName(test))),
          'listed test fails in a new way',
          'listed tests fail in a new way',
        ),
      ];
    });
  }

  #failed(test: Subject, attempt: Attempt): Failed {
    return { test, attempt, ...this.texts.of(test, attempt) };
  }

  #noteCauses({ causes, differences }: JvmCompared): void {
    for (const { title, differences: indexes } of causes.filter(({ kind }) => kind !== 'unknown')) {
      for (const { test } of indexes.flatMap((index) => differences[index] ?? [])) {
        this.#causes.set(fullTestName(test), this.texts.hide(title));
      }
    }
  }

  get #seen(): Observations[] {
    return unique(this.#bySerial.values());
  }

  async #update(wholeClasses: ReadonlySet<string>): Promise<string> {
    const path = existsSync(this.#path) ? realpathSync(this.#path) : this.#path;
    const reasonFor = ({ test, reason }: Failed): string => this.#causes.get(fullTestName(test)) ?? reason;
    let notice = `${path} is up to date`;
    // It is read again, since its user or another shard may have changed it meanwhile.
    await withFileLock(path, () => {
      const file = readKnownFile(path) ?? parseKnownFile('', path);
      const { kept, added } = updateFor(file.entries, this.#seen, wholeClasses, reasonFor);
      const changed = file.entries.filter((entry, index) => entry !== kept[index]);
      const mended = file.entries.filter((entry, index) => !kept[index] || kept[index].api !== entry.api).length;
      if (added.length + changed.length === 0 && existsSync(path)) return;
      // What could not be read again must not replace what can.
      writeFileAtomically(path, parseKnownFile(rewritten(file, kept, added), path).text);
      notice = `updated ${path} for the next run: ${count(added.length, 'failure')} added, ${mended} taken out`;
      if (changed.length > mended) notice += `, ${changed.length - mended} completed`;
    }).catch((error: unknown) => {
      throw error instanceof UserError ? error : new UserError(`cannot write ${path} (${messageOf(error)})`);
    });
    const rest = count(this.#unlistable, 'result');
    return this.#unlistable === 0 ? notice : `${notice}; ${rest} cannot be listed, being no test's own failure`;
  }
}
