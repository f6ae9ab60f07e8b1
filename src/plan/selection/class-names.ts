// Finds a class by the name that a user gives: `com.example.Outer$Inner`, `Outer$Inner`, `Outer.Inner` or `Inner`.
import { UserError } from '../../core/errors.js';
import { memoize } from '../../core/memoize.js';
import { nearest } from '../../core/nearest.js';
import { simpleName } from '../../core/test-id.js';
import type { ClassPath } from '../../dex/class-path.js';
import type { DexClass } from '../../dex/dex-class.js';
import { compareText, firstFew, groupBy } from '../../core/collections.js';
import { isUserClass } from '../discovery/libraries.js';
import { innermostName } from '../junit-names.js';
import { NoMatch } from './misses.js';

export class ClassNames {
  readonly #classPath: ClassPath;
  readonly #suits: (type: DexClass) => boolean;

  /** Of several classes with one name, those that `suits` accepts come first, and the user's before a library's. */
  constructor(classPath: ClassPath, suits: (type: DexClass) => boolean) {
    this.#classPath = classPath;
    this.#suits = suits;
  }

  /** The class may be one that does not suit, so that the caller can say why. */
  resolve(name: string): DexClass {
    const type = this.findSuitable(name) ?? this.#classPath.find(name) ?? this.#spelledAs(name, true)[0];
    if (type !== undefined) return type;
    const candidates = this.#classPath.classes.filter((it) => isUserClass(it) && this.#suits(it)).map((it) => it.name);
    const suggestion =
      nearest(name, candidates, (candidate) =>
        /[.$]/.test(name) ? simpleName(candidate) : innermostName(candidate),
      ) ?? nearest(simpleName(name), candidates, simpleName);
    throw new NoMatch(
      `no class named ${name} in ${this.#classPath.label}`,
      suggestion ? `did you mean ${suggestion}?` : `check the name${listing(candidates)}`,
    );
  }

  findSuitable(name: string): DexClass | undefined {
    const exact = this.#classPath.find(name);
    if (exact !== undefined && this.#suits(exact)) return exact;
    for (const ofUser of [true, false]) {
      const matches = this.#spelledAs(name, ofUser).filter(this.#suits);
      const closest = matches.filter((type) => dotted(simpleName(type.name)) === dotted(name));
      const [only, ...others] = closest.length > 0 ? closest : matches;
      if (only === undefined) continue;
      if (others.length === 0) return only;
      const names = [only, ...others].map((type) => type.name).sort(compareText);
      throw new UserError(
        `several classes in ${this.#classPath.label} are named ${name}: ${firstFew(names).join(', ')}`,
        'give the full name',
      );
    }
    return undefined;
  }

  #spelledAs(name: string, ofUser: boolean): DexClass[] {
    return (this.#index(ofUser).get(dotted(name)) ?? []).map(({ type }) => type);
  }

  readonly #index = memoize((ofUser: boolean) => {
    const types = this.#classPath.classes.filter((type) => isUserClass(type) === ofUser);
    const entries = types.flatMap((type) => spellingsOf(type.name).map((spelling) => ({ spelling, type })));
    return groupBy(entries, ({ spelling }) => spelling);
  });
}

function dotted(name: string): string {
  return name.replaceAll('$', '.');
}

function spellingsOf(className: string): string[] {
  const parts = simpleName(className).split('$');
  return [...new Set([dotted(className), ...parts.map((_, index) => parts.slice(index).join('.'))])];
}

function listing(candidates: string[]): string {
  return candidates.length === 0 ? '' : `; it has ${firstFew(candidates.sort(compareText)).join(', ')}`;
}
