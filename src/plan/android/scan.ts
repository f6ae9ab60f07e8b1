// Finds the classes that need Instrumentation, which a bare VM does not have.
import { memoize } from '../../core/memoize.js';
import { simpleName } from '../../core/test-id.js';
import type { ClassPath } from '../../dex/class-path.js';
import type { DexClass, DexMethod } from '../../dex/dex-class.js';
import { referencesOf, stringsOf, type Reference } from '../../dex/references.js';
import type { InstrumentationCause } from './instrumented.js';
import { groupBy } from '../../core/collections.js';
import { isLibraryName } from '../discovery/libraries.js';
import type { Suite } from '../suites/suite.js';
import type { TestClass } from '../test-tree.js';
import { CLASSES, CUSTOM_FILTER, KEY_STORE, PACKAGES, REGISTRIES } from './signs.js';

const OBJECT = 'java.lang.Object';
/** Annotations whose classes JUnit makes and calls around the tests. */
const PLUG_INS = ['org.junit.runner.RunWith', 'org.junit.jupiter.api.extension.ExtendWith'];

export class InstrumentationScan {
  readonly #classPath: ClassPath;
  readonly #classes = new Set(CLASSES);
  /** Without a DEX file that mentions a sign, no code is read. */
  readonly #hasSigns: boolean;
  readonly #seeksKeyStore: boolean;
  /** Methods from which no sign can be reached. */
  readonly #harmless = new Set<DexMethod>();

  /** Without a test APK there is no way to the key store, so code that may ask for it is given its try. */
  constructor(classPath: ClassPath, hasTestApk: boolean) {
    this.#classPath = classPath;
    const signs = [...REGISTRIES, ...CLASSES, ...PACKAGES, CUSTOM_FILTER];
    const dexFiles = [...new Set(classPath.classes.map((type) => type.origin.dex))];
    this.#seeksKeyStore =
      hasTestApk && dexFiles.some((dex) => dex.mentions(KEY_STORE.classes) || dex.hasText(KEY_STORE.provider));
    this.#hasSigns = this.#seeksKeyStore || dexFiles.some((dex) => signs.some((name) => dex.mentions(name)));
  }

  readonly causeOf = memoize(({ path }: TestClass) => this.#causeIn(path));

  /** For the suite's own set-up, whatever its members need. */
  readonly causeOfSuite = memoize(({ name }: Suite) => this.#causeIn(this.#classPath.findAll([name])));

  #causeIn(path: DexClass[]): InstrumentationCause | undefined {
    if (!this.#hasSigns) return undefined;
    const ancestors = path.flatMap((type) => this.#classPath.hierarchy(type));
    const own = ancestors.filter(({ name }) => !isLibraryName(name));
    const declared = [...ancestors.map(({ name }) => name), ...own.flatMap(typesDeclaredBy)];
    const sign = declared.find((name) => this.#isSign(name));
    if (sign !== undefined) return { kind: 'reference', to: sign };
    const filter = this.#classPath
      .findAll(own.flatMap(annotationsIn))
      .find(({ annotations }) => annotations.runtime.some(({ type }) => type === CUSTOM_FILTER));
    return filter ? { kind: 'custom-filter', annotation: filter.name } : this.#findFrom(own);
  }

  /** Follows calls from all the code of these classes, through the helpers that it uses. */
  #findFrom(types: DexClass[]): InstrumentationCause | undefined {
    const plugIns = types
      .flatMap(({ annotations }) => annotations.runtime.filter(({ type }) => PLUG_INS.includes(type)))
      .flatMap((annotation) => annotation.strings().flatMap((name) => this.#ownHierarchyOf(name)));
    const queue = new Set([...types, ...plugIns].flatMap(({ methods }) => methods));
    for (const method of queue) {
      if (this.#harmless.has(method)) continue;
      if (this.#seeksKeyStore && stringsOf(method).includes(KEY_STORE.provider)) {
        return withHelper(KEY_STORE.provider, method.owner, types);
      }
      for (const reference of referencesOf(method)) {
        const sign = this.#signIn(reference);
        if (sign !== undefined) return withHelper(sign, method.owner, types);
        for (const next of this.#reachedBy(reference)) queue.add(next);
      }
    }
    for (const method of queue) this.#harmless.add(method);
    return undefined;
  }

  #signIn({ kind, className, member, yields = className }: Reference): string | undefined {
    if (kind === 'method' && REGISTRIES.includes(className) && member !== 'getArguments') return className;
    return [className, yields].find((name) => this.#isSign(name));
  }

  /** To make an object is also to reach what others may call on it, as with a rule or a lambda. */
  #reachedBy({ kind, className, member }: Reference): DexMethod[] {
    if (kind !== 'method' && kind !== 'field') return [];
    const byName = this.#methodsOf(className);
    const called = [...(byName.get('<clinit>') ?? []), ...((kind === 'method' && byName.get(member ?? '')) || [])];
    return member === '<init>' ? [...called, ...this.#overridesOf(className)] : called;
  }

  readonly #methodsOf = memoize((className: string) =>
    groupBy(
      this.#ownHierarchyOf(className).flatMap(({ methods }) => methods),
      ({ name }) => name,
    ),
  );

  /** The methods of a supertype that is not on the class path are unknown, so any may be one of them. */
  readonly #overridesOf = memoize((className: string): DexMethod[] =>
    this.#ownHierarchyOf(className).flatMap((type) => {
      const hierarchy = this.#classPath.hierarchy(type);
      const isOpen = hierarchy
        .flatMap(({ superclass, interfaces }) => [superclass ?? OBJECT, ...interfaces])
        .some((name) => name !== OBJECT && !this.#classPath.has(name));
      const inherited = new Set(hierarchy.slice(1).flatMap(({ methods }) => methods.map(({ name }) => name)));
      return type.methods.slice(type.directMethods.length).filter(({ name }) => isOpen || inherited.has(name));
    }),
  );

  /** The app's own code cannot call AndroidX Test, which is in the test APK, so it is read only for the key store. */
  #ownHierarchyOf(className: string): DexClass[] {
    const type = this.#classPath.find(className);
    if (type === undefined || !(type.origin.holdsTests || this.#seeksKeyStore)) return [];
    return this.#classPath.hierarchy(type).filter(({ name }) => !isLibraryName(name));
  }

  readonly #isSign = memoize(
    (name: string): boolean =>
      this.#classes.has(name) ||
      PACKAGES.some((prefix) => name.startsWith(prefix)) ||
      (this.#seeksKeyStore && name.startsWith(KEY_STORE.classes)),
  );
}

function annotationsIn(type: DexClass): string[] {
  return [type.annotations, ...type.methodAnnotations].flatMap(({ runtime }) => runtime.map((each) => each.type));
}

function typesDeclaredBy(type: DexClass): string[] {
  return [type.superclass ?? '', ...type.fields.map((field) => field.type), ...annotationsIn(type)];
}

/** An inner class or a lambda is no helper. */
function withHelper(to: string, { name }: DexClass, own: DexClass[]): InstrumentationCause {
  const isOwn = own.some((type) => `${name}$`.includes(`${simpleName(type.name)}$`));
  return { kind: 'reference', to, ...(!isOwn && { helper: name }) };
}
