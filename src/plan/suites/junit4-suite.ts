// Reads JUnit 4's Suite, Enclosed and Categories, and what can be seen of a JUnit 3 suite() method.
import { Access, is } from '../../dex/access.js';
import { annotationOf, type Annotation } from '../../dex/annotation.js';
import type { ClassPath } from '../../dex/class-path.js';
import type { DexClass } from '../../dex/dex-class.js';
import { referencesOf } from '../../dex/references.js';
import { unique } from '../../core/collections.js';
import { isConcrete } from '../discovery/class-kinds.js';
import type { DiscoveryContext } from '../discovery/context.js';
import { categoriesOf } from '../discovery/junit4-discovery.js';
import { inheritedAnnotation } from '../discovery/junit4-methods.js';
import { suiteMethodOf, type JUnit4Style } from '../discovery/junit4-style.js';
import { innermostName, JUnit4 } from '../junit-names.js';
import type { Suite } from './suite.js';

const CATEGORIES = 'org.junit.experimental.categories.Categories';
const SET_UP = new Set<string>([JUnit4.beforeClass, JUnit4.afterClass, JUnit4.classRule]);

/** An ignored or malformed suite gives none: JUnit gets it as it is, and reports it. */
export function junit4SuiteOf({ classPath }: DiscoveryContext, type: DexClass, style: JUnit4Style): Suite | undefined {
  if (annotationOf(type.annotations.runtime, JUnit4.ignore)) return undefined;
  const lineage = classPath.lineage(type);
  const classNames = membersOf(classPath, lineage, style);
  if (classNames === undefined) return undefined;
  const opaque = style.kind === 'suite method' || style.kind === 'custom';
  const setUp = lineage
    .flatMap((ancestor) => [...ancestor.methods, ...ancestor.fields])
    .flatMap((member) => member.annotations.runtime)
    .find((annotation) => SET_UP.has(annotation.type));
  return {
    name: type.name,
    framework: 'junit4',
    holdsBecause: opaque
      ? 'it is a suite that only JUnit can build'
      : setUp && `it is a suite with its own @${innermostName(setUp.type)}`,
    opaque,
    members: () => classNames.map((className) => ({ className })),
    acceptsTest: style.kind === 'categories' ? categoryFilter(classPath, type) : undefined,
    hintIfEmpty: style.kind === 'categories' ? 'check its categories' : undefined,
    configuration: [],
    configurationResources: [],
  };
}

function membersOf(classPath: ClassPath, lineage: DexClass[], style: JUnit4Style): string[] | undefined {
  switch (style.kind) {
    case 'suite':
    case 'categories':
    case 'custom':
      return inheritedAnnotation(lineage, JUnit4.suiteClasses)?.strings();
    case 'enclosed':
      return classPath
        .findAll(lineage.flatMap((type) => type.memberClasses))
        .filter((member) => is(member, Access.public) && isConcrete(member))
        .map((member) => member.name);
    case 'suite method':
      return classesNamedBySuiteMethod(classPath, lineage);
    default:
      return undefined;
  }
}

/** Those of `addTestSuite(Foo.class)` and `addTest(Bar.suite())`, which would otherwise run a second time. */
function classesNamedBySuiteMethod(classPath: ClassPath, lineage: DexClass[]): string[] | undefined {
  const method = suiteMethodOf(lineage);
  if (method === undefined) return undefined;
  // addTestSuite does not call a class's own suite(), so such a class still has to run by itself.
  const hasSuiteMethod = (name: string): boolean =>
    classPath.findAll([name]).some((type) => suiteMethodOf(classPath.lineage(type)) !== undefined);
  const names = referencesOf(method)
    .filter(({ kind, className, member }) =>
      kind === 'class literal' ? !hasSuiteMethod(className) : kind === 'method' && member === 'suite',
    )
    .map(({ className }) => className)
    .filter((name) => name !== lineage[0]?.name && classPath.has(name));
  return names.length === 0 ? undefined : unique(names);
}

function categoryFilter(classPath: ClassPath, type: DexClass): Suite['acceptsTest'] {
  const included = annotationOf(type.annotations.runtime, `${CATEGORIES}$IncludeCategory`);
  const excluded = annotationOf(type.annotations.runtime, `${CATEGORIES}$ExcludeCategory`);
  return (test) => {
    const categories = categoriesOf(classPath, test);
    return (matches(included, categories) ?? true) && !matches(excluded, categories);
  };
}

function matches(filter: Annotation | undefined, categories: string[]): boolean | undefined {
  const hits = filter?.strings().map((category) => categories.includes(category)) ?? [];
  if (hits.length === 0) return undefined;
  return filter?.boolean('matchAny') === false ? !hits.includes(false) : hits.includes(true);
}
