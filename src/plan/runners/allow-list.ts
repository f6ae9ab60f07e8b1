// The annotations that `spec` understands or can safely ignore. Any other sends a class to JUnit.
import { memoize } from '../../core/memoize.js';
import type { ClassPath } from '../../dex/class-path.js';
import type { DexClass } from '../../dex/dex-class.js';
import type { AnnotationSearch } from '../discovery/annotation-search.js';
import { innermostName, JUnit4, Jupiter } from '../junit-names.js';
import type { Decline } from '../test-tree.js';

const UNDERSTOOD = [
  ...[Jupiter.test, Jupiter.beforeAll, Jupiter.beforeEach, Jupiter.afterEach, Jupiter.afterAll, Jupiter.disabled],
  ...[Jupiter.testInstance, Jupiter.testMethodOrder, Jupiter.order, Jupiter.displayName, Jupiter.tag, Jupiter.tags],
  ...[JUnit4.test, JUnit4.beforeClass, JUnit4.before, JUnit4.after, JUnit4.afterClass, JUnit4.ignore],
  ...[JUnit4.fixMethodOrder, JUnit4.category, JUnit4.runWith],
];
/** What a tree may have besides. Any other source would hand the user's code an ExtensionContext. */
export const UNDERSTOOD_IN_TREES = [
  ...[Jupiter.nested, Jupiter.repeatedTest, Jupiter.parameterizedTest],
  ...['Csv', 'CsvFile', 'Empty', 'Enum', 'Method', 'Null', 'NullAndEmpty', 'Value'].flatMap((kind) =>
    ['Source', 'Sources'].map((end) => `org.junit.jupiter.params.provider.${kind}${end}`),
  ),
];
const HARMLESS = new RegExp(
  `^(${[
    'java.lang.(Deprecated|FunctionalInterface|SafeVarargs|annotation.\\w+)',
    'kotlin.(Deprecated|Metadata|annotation.\\w+|jvm.JvmStatic)',
    '(androidx|android.support).test.filters.((Small|Medium|Large|Flaky)Test|SdkSuppress|RequiresDevice|Suppress)',
  ]
    .join('|')
    .replaceAll('.', '\\.')})$`,
);
/** The device has these, and they hold no tests. */
const JAVA_LIBRARY = /^javax?\./;

export class AllowList {
  readonly #classPath: ClassPath;
  readonly #search: AnnotationSearch;
  readonly #understood: Set<string>;

  constructor(classPath: ClassPath, search: AnnotationSearch, further: string[] = []) {
    this.#understood = new Set([...UNDERSTOOD, ...further]);
    this.#classPath = classPath;
    this.#search = search;
  }

  /** The first thing about the class or its ancestors that `spec` does not know. */
  objectionTo(type: DexClass): Decline | undefined {
    for (const ancestor of this.#classPath.hierarchy(type)) {
      const objection = this.#ownObjection(ancestor);
      if (objection !== undefined) return ancestor === type ? objection : `${objection}, in ${ancestor.name}`;
    }
    return undefined;
  }

  readonly #ownObjection = memoize((type: DexClass): Decline | undefined => {
    const missing = [type.superclass ?? 'java.lang.Object', ...type.interfaces].find(
      (name) => !this.#classPath.has(name) && !JAVA_LIBRARY.test(name),
    );
    if (missing !== undefined) return `it inherits from ${missing}, which no archive has`;
    const onClass = this.#search.expand(type.annotations).find((annotation) => !this.#isAllowed(annotation.type));
    if (onClass !== undefined) return `it has @${innermostName(onClass.type)}`;
    for (const field of type.fields) {
      const onField = field.annotations.runtime.find((annotation) => !HARMLESS.test(annotation.type));
      if (onField !== undefined) return `the field ${field.name} has @${innermostName(onField.type)}`;
    }
    const unknown = [...this.#search.typesOnMethodsOf(type)].find((name) => !this.#isAllowed(name));
    if (unknown === undefined) return undefined;
    const method = type.methods.find((it) => this.#search.on(it, unknown));
    return `${method?.name ?? 'a method'}() has @${innermostName(unknown)}`;
  });

  /** A composed annotation is judged by its parts, which `expand` lists after it. */
  readonly #isAllowed = memoize((name: string): boolean => {
    if (this.#understood.has(name) || HARMLESS.test(name)) return true;
    const type = name.startsWith('org.junit.') ? undefined : this.#classPath.find(name);
    const parts = type === undefined ? [] : this.#search.expand(type.annotations);
    return parts.some((part) => part.type.startsWith('org.junit.jupiter.'));
  });
}
