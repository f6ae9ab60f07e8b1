// Expands a class into the tests that running it means, through any suites.
import { UserError } from '../../core/errors.js';
import { memoize } from '../../core/memoize.js';
import type { DexClass } from '../../dex/dex-class.js';
import { groupBy } from '../../core/collections.js';
import type { Catalog } from '../discovery/catalog.js';
import { isInner } from '../discovery/class-kinds.js';
import { outermostName } from '../junit-names.js';
import { methodMatcher } from '../selection/method-names.js';
import { missingTree, refused, unseenTree, type TestTree } from '../test-tree.js';
import { merge, ruleOut, wholeTree, withTagsForEngine, type Reach } from './reach.js';
import type { Member, Suite } from './suite.js';

const MAX_SUITE_DEPTH = 100;

export class Expansion {
  readonly #catalog: Catalog;
  readonly #expanded = new Map<Suite, Reach[]>();
  readonly #missing = new Map<string, TestTree>();
  #nestedHomes: Map<string, { tree: TestTree }[]> | undefined;

  constructor(catalog: Catalog) {
    this.#catalog = catalog;
  }

  ofClass(type: DexClass, depth = 0): Reach[] {
    if (isInner(type)) return this.#ofNested(type);
    const { trees, suites } = this.#catalog.entryOf(type);
    return [...trees.map(wholeTree), ...suites.flatMap((suite) => this.ofSuite(suite, depth))];
  }

  ofSuite(suite: Suite, depth = 0): Reach[] {
    let reaches = this.#expanded.get(suite);
    if (reaches !== undefined) return reaches;
    if (depth > MAX_SUITE_DEPTH) {
      throw new UserError(`suites are nested over ${MAX_SUITE_DEPTH} deep at ${suite.name}`, 'flatten them');
    }
    this.#expanded.set(suite, []); // A suite that reaches itself adds nothing the second time.
    const { acceptsTree, acceptsTest } = suite;
    const members = suite.members();
    reaches = members
      .flatMap((member) => this.#ofMember(member, suite, depth))
      .filter((reach) => reach.suites.length > 0 || (acceptsTree?.(reach.tree) ?? true))
      .map((reach) => withTagsForEngine({ ...reach, suites: [suite, ...reach.suites] }, suite.tags));
    reaches = merge(acceptsTest ? ruleOut(reaches, (test, { tree }) => acceptsTest(test, tree)) : reaches);
    const fault = this.#faultOf(suite, members, reaches.length === 0);
    const type = this.#catalog.context.classPath.find(suite.name);
    if (fault && type)
      reaches.push({ ...wholeTree(refused(unseenTree(type, suite.framework, fault), fault)), suites: [suite] });
    this.#expanded.set(suite, reaches);
    return reaches;
  }

  /** Why JUnit fails the suite itself, if it does. It only passes over a method that is there, and is no test. */
  #faultOf({ hintIfEmpty }: Suite, members: Member[], isEmpty: boolean): string | undefined {
    const { classPath } = this.#catalog.context;
    const gone = members.find(({ className, method: name }) => {
      const type = classPath.find(className);
      if (name === undefined || type === undefined) return false;
      return !classPath
        .hierarchy(type)
        .some(({ methods }) => methods.some((method) => methodMatcher(name)({ method })));
    });
    if (gone) return `it selects ${gone.className}#${gone.method}, and there is no such method`;
    return isEmpty && hintIfEmpty ? `it selects no tests: ${hintIfEmpty}` : undefined;
  }

  #ofMember({ className, method, tree: ofFiles }: Member, suite: Suite, depth: number): Reach[] {
    if (ofFiles) return [wholeTree(ofFiles)];
    const { classPath, notices } = this.#catalog.context;
    const type = classPath.find(className);
    if (type === undefined) {
      notices.add(
        `${suite.name} lists ${className}, which is not in ${classPath.label}: add its APK with another --apk`,
      );
      const tree = this.#missing.get(className) ?? missingTree(className, suite.framework);
      this.#missing.set(className, tree);
      return [wholeTree(tree)];
    }
    const reaches = this.ofClass(type, depth + 1);
    if (method !== undefined) {
      const picked = ruleOut(reaches, methodMatcher(method));
      if (picked.length === 0) notices.add(`${suite.name} selects ${className}#${method}, which is no test`);
      return picked;
    }
    // Where a class has tests of both frameworks, a JUnit 4 suite means its JUnit 4 tests.
    const own = reaches.filter((reach) => reach.tree.framework === 'junit4');
    return suite.framework === 'junit4' && (own.length > 0 || suite.opaque) ? own : reaches;
  }

  /** A `@Nested` class runs inside its outer class, and inside each class that inherits it. */
  #ofNested(type: DexClass): Reach[] {
    this.#nestedHomes ??= groupBy(
      this.#catalog.userClasses.flatMap((user) => this.#nestedClassesIn(user)),
      ({ name }) => name,
    );
    const outermost = this.#catalog.context.classPath.find(outermostName(type.name));
    const homes = this.#nestedHomes.get(type.name) ?? (outermost ? this.#nestedClassesIn(outermost) : []);
    return merge(
      ruleOut(
        homes.map(({ tree }) => wholeTree(tree)),
        (test) => test.testClass.path.includes(type),
      ),
    );
  }

  readonly #nestedClassesIn = memoize((type: DexClass) =>
    this.#catalog.entryOf(type).trees.flatMap((tree) => {
      const testClasses = new Set(tree.tests.map((test) => test.testClass));
      const nested = new Set([...testClasses].flatMap(({ path }) => path.slice(1)));
      return [...nested].map(({ name }) => ({ name, tree }));
    }),
  );
}
