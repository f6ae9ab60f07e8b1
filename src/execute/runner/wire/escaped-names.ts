// The host knows every name as it was written, and a job has to spell those that the build has escaped as DEX does.
import { decodeNames, encodeName } from '../../../core/dex-names.js';
import { methodName, withoutCaseIndex } from '../../../core/test-id.js';
import type { JobFields } from './commands.js';

/** Lists of classes, of methods, or of `Class#method`. The keys in other lists are the runner's own spelling. */
const NAME_LISTS = [
  ...['verifyFirst', 'tests', 'beforeAll', 'beforeEach', 'afterEach', 'afterAll', 'inherited', 'expected', 'disabled'],
  ...['roots', 'only', 'leftOut', 'unseen', 'replay', 'beforeSuite', 'afterSuite'],
  ...['classes', 'classesWithUnits', 'ownClasses'],
];
const PATTERN_LISTS = ['filters', 'excludes'];

/** Only names that are in the DEX are respelt: an APK's own may hold spaces, and so may a test that is no method. */
export class EscapedNames {
  readonly #byWritten: Map<string, string>;

  constructor(escaped: readonly string[]) {
    this.#byWritten = new Map(escaped.map((name) => [decodeNames(name), name]));
  }

  respell(job: JobFields): JobFields {
    if (this.#byWritten.size === 0) return job;
    const fields = { ...job, name: this.#name(String(job.name)) } as JobFields;
    for (const [key, list] of Object.entries(job)) {
      if (typeof list !== 'object') continue;
      if (NAME_LISTS.includes(key.replace(/^\d+\./, ''))) fields[key] = list.map((item) => this.#item(item));
      if (PATTERN_LISTS.includes(key)) fields[key] = [...new Set([...list, ...list.map(escapePattern)])];
    }
    return fields;
  }

  #name(written: string): string {
    return this.#byWritten.get(written) ?? written;
  }

  #item(item: string): string {
    const hash = item.indexOf('#');
    if (hash < 0 || this.#byWritten.has(item)) return this.#name(item);
    const test = item.slice(hash + 1);
    // A name may itself end in parentheses, or be followed by parameters and indexes.
    const method = [test, withoutCaseIndex(test), methodName(test)].find((name) => this.#byWritten.has(name)) ?? '';
    return `${this.#name(item.slice(0, hash))}#${this.#name(method)}${test.slice(method.length)}`;
  }
}

function escapePattern(pattern: string): string {
  return pattern.split('*').map(encodeName).join('*');
}
