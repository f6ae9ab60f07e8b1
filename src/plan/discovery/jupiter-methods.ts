// Finds a class's methods in the order of the JUnit Platform's ReflectionUtils.findMethods.
import { memoize } from '../../core/memoize.js';
import { packageOf } from '../../core/test-id.js';
import { Access, is } from '../../dex/access.js';
import type { ClassPath } from '../../dex/class-path.js';
import type { DexClass, DexMethod } from '../../dex/dex-class.js';
import { groupBy, isSameList, unique } from '../../core/collections.js';
import { signatureOf } from '../test-tree.js';
import type { AnnotationSearch } from './annotation-search.js';
import { sortedByHash } from './method-order.js';

export type Direction = 'top-down' | 'bottom-up';

/** Until JUnit 5.11 a method hid any other of its signature. Since then, only one that it overrides in Java. */
type Rule = 'shadowing' | 'overriding';

export interface FoundMethods {
  methods: DexMethod[];
  /** A method that is found, or placed, differently by other versions of JUnit or of Android. */
  disputed?: DexMethod;
}

export class JupiterMethods {
  readonly #classPath: ClassPath;
  readonly #search: AnnotationSearch;
  readonly #rule: Rule;
  readonly #byName = memoize((type: DexClass) => groupBy(type.methods, (method) => method.name));

  constructor(classPath: ClassPath, search: AnnotationSearch) {
    this.#search = search;
    this.#classPath = classPath;
    this.#rule = classPath.has('org.junit.jupiter.api.AutoClose') ? 'overriding' : 'shadowing';
  }

  findAnnotated(type: DexClass, annotation: string, direction: Direction): FoundMethods {
    if (!this.#search.isOnMethodsOf(type, annotation)) return { methods: [] };
    return this.find(type, (method) => this.#search.on(method, annotation) !== undefined, direction);
  }

  find(type: DexClass, wanted: (method: DexMethod) => boolean, direction: Direction): FoundMethods {
    const declaredBy = memoize((owner: DexClass) =>
      sortedByHash(owner.methods.filter((method) => wanted(method) && !is(method, Access.synthetic))),
    );
    const hierarchy = this.#classPath.hierarchy(type);
    if (hierarchy.length === 1) return { methods: declaredBy(type) };
    const older = this.#traverse(type, declaredBy, direction, 'shadowing');
    const newer = unique(this.#traverse(type, declaredBy, direction, 'overriding'));
    const differing = isSameList(older, newer)
      ? undefined
      : (newer.find((method, index) => method !== older[index]) ?? older[newer.length]);
    const interfaces = hierarchy.filter((ancestor) => is(ancestor, Access.interface));
    const disputed =
      differing ??
      firstRepeated(newer) ??
      interfaces.flatMap(declaredBy).find((method) => this.#isUnlikeOnArt(method, interfaces));
    return { methods: this.#rule === 'overriding' ? newer : unique(older), disputed };
  }

  #traverse(
    type: DexClass,
    declaredBy: (owner: DexClass) => DexMethod[],
    direction: Direction,
    rule: Rule,
  ): DexMethod[] {
    let found: DexMethod[] = [];
    for (const current of this.#classPath.lineage(type).reverse()) {
      const fromInterfaces = this.#classPath.findAll(current.interfaces).flatMap((direct) => {
        const family = this.#classPath.hierarchy(direct);
        const bodies = family.flatMap(declaredBy).filter((it) => is(it, Access.public) && !is(it, Access.abstract));
        return sortedByHash(bodies.filter((method) => !this.#isRedeclaredBelow(method, family)));
      });
      const defaults = fromInterfaces.filter((method) => this.#isVisibleDefault(method, current));
      const defaultsByName = groupBy(defaults, (method) => method.name);
      const survives = (upper: DexMethod): boolean => {
        const locals = [...this.named(current, upper.name), ...(defaultsByName.get(upper.name) ?? [])];
        return !locals.some((lower) => hides(lower, upper, rule));
      };
      const parts = [found.filter(survives), fromInterfaces.filter(survives), defaults, declaredBy(current)];
      found = (direction === 'top-down' ? parts : parts.reverse()).flat();
    }
    return found;
  }

  named(type: DexClass, name: string): DexMethod[] {
    return this.#byName(type).get(name) ?? [];
  }

  #declarationsOf(method: DexMethod, types: DexClass[]): DexMethod[] {
    return types
      .flatMap((type) => this.named(type, method.name))
      .filter((other) => other !== method && isSameList(other.parameters, method.parameters));
  }

  #isRedeclaredBelow(method: DexMethod, types: DexClass[]): boolean {
    return this.#declarationsOf(method, types).some(
      ({ owner }) => is(owner, Access.interface) && this.#classPath.hierarchy(owner).includes(method.owner),
    );
  }

  #isVisibleDefault(method: DexMethod, type: DexClass): boolean {
    return (
      !is(method, Access.static) &&
      !this.#declarationsOf(method, this.#classPath.lineage(type)).some((other) => is(other, Access.public)) &&
      !this.#isRedeclaredBelow(method, this.#classPath.hierarchy(type))
    );
  }

  /** Android's Class.getMethods takes in superinterfaces' static methods, and may prefer an overridden default. */
  #isUnlikeOnArt(method: DexMethod, interfaces: DexClass[]): boolean {
    const isInheritedStatic =
      is(method, Access.static) && interfaces.some((other) => other.interfaces.includes(method.owner.name));
    return isInheritedStatic || this.#declarationsOf(method, interfaces).length > 0;
  }
}

/** Such as a superclass's method and an interface's. Versions differ on whether these are one test or two. */
function firstRepeated(methods: DexMethod[]): DexMethod | undefined {
  return [...groupBy(methods, signatureOf).values()].find((namesakes) => namesakes.length > 1)?.[0];
}

function hides(lower: DexMethod, upper: DexMethod, rule: Rule): boolean {
  if (!isSameList(lower.parameters, upper.parameters)) return false;
  // JUnit ignores a bridge. But one with parameters stands for an override of a generic method, which JUnit does see.
  if (is(lower, Access.synthetic) && !bridgesToOverride(lower)) return false;
  if (rule === 'shadowing') return true;
  if (is(lower, Access.static) || is(upper, Access.private | Access.static | Access.final)) return false;
  return is(upper, Access.public | Access.protected) || packageOf(upper.owner.name) === packageOf(lower.owner.name);
}

function bridgesToOverride(bridge: DexMethod): boolean {
  const arity = bridge.parameters.length;
  const isTarget = (method: DexMethod): boolean =>
    method.name === bridge.name && method.parameters.length === arity && !is(method, Access.synthetic);
  return arity > 0 && bridge.owner.methods.some(isTarget);
}
