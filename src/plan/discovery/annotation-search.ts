// Finds annotations as the JUnit Platform does: through meta-annotations, interfaces and superclasses.
import { memoize } from '../../core/memoize.js';
import { annotationOf, type Annotation, type AnnotationSet } from '../../dex/annotation.js';
import type { ClassPath } from '../../dex/class-path.js';
import type { DexClass } from '../../dex/dex-class.js';

const MAX_META_DEPTH = 100;
const INHERITED = 'java.lang.annotation.Inherited';

export class AnnotationSearch {
  readonly #classPath: ClassPath;

  constructor(classPath: ClassPath) {
    this.#classPath = classPath;
  }

  /** The annotations and their meta-annotations, in the order in which JUnit looks at them. */
  readonly expand = memoize((set: AnnotationSet): Annotation[] => this.#expand(set.runtime, new Set(), 0));

  /** The types of all that its methods carry, so that a search can pass over a class without reading them. */
  readonly typesOnMethodsOf = memoize((type: DexClass): Set<string> => {
    const types = new Set<string>();
    const add = (annotation: Annotation): unknown => types.add(annotation.type);
    type.methodAnnotations.forEach((set) => this.expand(set).forEach(add));
    return types;
  });

  /** Inherited methods too. */
  isOnMethodsOf(type: DexClass, annotationType: string): boolean {
    return this.#classPath.hierarchy(type).some((it) => this.typesOnMethodsOf(it).has(annotationType));
  }

  on(element: { annotations: AnnotationSet }, type: string): Annotation | undefined {
    return annotationOf(this.expand(element.annotations), type);
  }

  /** For an annotation that is `@Inherited`. */
  inheritedBy(type: DexClass, annotationType: string): Annotation | undefined {
    for (const ancestor of this.#classPath.hierarchy(type)) {
      const annotation = this.on(ancestor, annotationType);
      if (annotation !== undefined) return annotation;
    }
    return undefined;
  }

  /** For one that is not. It still comes from an interface, or inside an `@Inherited` annotation of a superclass. */
  onClass(type: DexClass, annotationType: string): Annotation | undefined {
    const interfaces = this.#classPath.findAll(type.interfaces).flatMap((it) => this.#classPath.hierarchy(it));
    const carriers = this.#classPath
      .lineage(type)
      .flatMap((ancestor) => this.#classPath.findAll(ancestor.annotations.runtime.map((it) => it.type)))
      .filter((carrier) => annotationOf(carrier.annotations.runtime, INHERITED));
    const annotations = [type, ...interfaces, ...carriers].flatMap((place) => this.expand(place.annotations));
    return annotationOf(annotations, annotationType);
  }

  /** Every use of a `@Repeatable` annotation, whose container JUnit always names with an added `s`. */
  repeated(elements: { annotations: AnnotationSet }[], type: string): Annotation[] {
    const container = `${type}s`;
    return elements
      .flatMap((element) => this.expand(element.annotations))
      .flatMap((found) => (found.type === container ? found.annotations() : found.type === type ? [found] : []));
  }

  #expand(annotations: Annotation[], visited: Set<string>, depth: number): Annotation[] {
    const metaAnnotations = annotations.flatMap(({ type }) => {
      // JUnit's own are known by name, and what they carry only repeats that.
      if (visited.has(type) || type.startsWith('org.junit.') || depth > MAX_META_DEPTH) return [];
      visited.add(type);
      return this.#expand(this.#classPath.find(type)?.annotations.runtime ?? [], visited, depth + 1);
    });
    return metaAnnotations.length === 0 ? annotations : [...annotations, ...metaAnnotations];
  }
}
