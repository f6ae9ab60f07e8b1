// Gradle's --tests patterns: a class, or a class and a method, with * for any text.
import { memoize } from '../../core/memoize.js';
import { simpleName, withoutCaseIndex } from '../../core/test-id.js';
import { UNSEEN, type Test, type TestClass } from '../test-tree.js';

export class TestPatterns {
  /** Each pattern in every way that it can be meant. */
  readonly spellings: string[];
  /** Kept apart so that thousands of them cost one look-up. */
  readonly #exact = new Set<string>();
  readonly #wildcards: { parts: string[]; takesSimpleNames: boolean }[] = [];
  #heads: TestPatterns | undefined;

  constructor(patterns: string[]) {
    // A # may stand for the dot before the method, or be part of a Kotlin method's name.
    const spellings = patterns.map((text) => withoutCaseIndex(text.trim())).flatMap((it) => [it, it.replace('#', '.')]);
    this.spellings = [...new Set(spellings)];
    for (const pattern of this.spellings) {
      if (!pattern.includes('*')) this.#exact.add(pattern);
      else this.#wildcards.push({ parts: pattern.split('*'), takesSimpleNames: /^\p{Lu}/u.test(pattern) });
    }
  }

  readonly matchesClass = memoize((className: string): boolean => this.#matches(className, ''));

  matchesTest({ testClass, name, method }: Test): boolean {
    if (this.#matchesPath(testClass)) return true;
    if (name === UNSEEN) return false;
    const isOverload = method !== undefined && method.name !== name;
    return (
      this.#matches(testClass.name, `.${name}`) || (isOverload && this.#matches(testClass.name, `.${method.name}`))
    );
  }

  /** Whether a pattern is this class and then something more, which may be a test that only the run can name. */
  leadsInto(className: string): boolean {
    this.#heads ??= new TestPatterns(
      this.spellings.flatMap((pattern) =>
        [...pattern.matchAll(/(?<=[^*])\./g)].map(({ index }) => pattern.slice(0, index)),
      ),
    );
    return this.#heads.matchesClass(className);
  }

  /** Matching a class takes in its `@Nested` classes. */
  readonly #matchesPath = memoize((testClass: TestClass) =>
    [testClass, ...testClass.path].some(({ name }) => this.matchesClass(name)),
  );

  #matches(className: string, suffix: string): boolean {
    const [full, simple] = [className + suffix, simpleName(className) + suffix];
    return (
      this.#exact.has(full) ||
      this.#exact.has(simple) ||
      this.#wildcards.some(
        ({ parts, takesSimpleNames }) => fits(full, parts) || (takesSimpleNames && fits(simple, parts)),
      )
    );
  }
}

/** Taking each part at its first place is enough, and unlike a regular expression never backtracks. */
function fits(text: string, parts: string[]): boolean {
  const [first, last] = [parts[0] ?? '', parts.at(-1) ?? ''];
  if (!text.startsWith(first) || !text.endsWith(last)) return false;
  let position = first.length;
  for (const part of parts.slice(1, -1)) {
    position = text.indexOf(part, position);
    if (position < 0) return false;
    position += part.length;
  }
  return position <= text.length - last.length;
}
