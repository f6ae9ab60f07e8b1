// Copies of JUnit's own reflection classes, in which the calls that are slow on ART go to the runner's shortcuts.
// They come first on the class path. See AnnotationShortcuts.java.
import { hashValue } from '../../core/hash.js';
import type { ClassPath } from '../../dex/class-path.js';
import type { DexClass } from '../../dex/dex-class.js';
import { referencesOf, type Reference } from '../../dex/references.js';
import { copyClasses } from '../../dex/write/copy-classes.js';
import type { Redirects } from '../../dex/write/copy.js';
import { NotCopyable } from '../../dex/write/not-copyable.js';
import type { MethodSymbol } from '../../dex/write/symbols.js';
import { unique } from '../../core/collections.js';
import { uncomparedJupiter } from './junit-versions.js';

interface Shortcut {
  className: string;
  /**
   * DEX names no version, so a release is known by its code. These are the methods that the shortcut relies on, with
   * all that they call in JUnit 5.8 to 6.0.
   */
  known: Record<string, string>;
  helper: string;
  /** Callers and what they call, each as a name and a number of parameters. */
  redirects: Record<string, string[]>;
}

const UTIL = 'org.junit.platform.commons.util';
const SEARCH = 'getAnnotations getDeclaredAnnotations getInterfaces getSuperclass';

const SHORTCUTS: Shortcut[] = [
  {
    className: `${UTIL}.AnnotationUtils`,
    known: {
      'findAnnotation/2': '<init> empty findAnnotation get isAnnotationPresent isEmpty isPresent notNull',
      'findAnnotation/4': `${SEARCH} empty findAnnotation findMetaAnnotation getDeclaredAnnotation isPresent notNull of`,
      'findMetaAnnotation/4': 'add annotationType empty findAnnotation isInJavaLangAnnotationPackage isPresent',
      'findRepeatableAnnotations/2':
        '<init> copyOf emptyList findRepeatableAnnotations get getAnnotation isAnnotationPresent isEmpty isPresent ' +
        'notNull unmodifiableList value',
      'findRepeatableAnnotations/6':
        `${SEARCH} add addAll annotationType asList cast equals findRepeatableAnnotations get getOrThrow invokeMethod ` +
        'isInJavaLangAnnotationPackage isRepeatableAnnotationContainer toOptional tryToGetMethod',
      'isInJavaLangAnnotationPackage/1': 'getName startsWith',
    },
    helper: 'Ldev/artrun/runner/platform/AnnotationShortcuts;',
    redirects: {
      'findAnnotation/2': ['findAnnotation/4', 'isAnnotationPresent/1'],
      'findRepeatableAnnotations/2': ['findRepeatableAnnotations/6', 'getAnnotation/1', 'isAnnotationPresent/1'],
    },
  },
  {
    className: `${UTIL}.ReflectionUtils`,
    known: {
      'getDeclaredMethods/2': 'addAll getDeclaredMethods getDefaultMethods toSortedMutableList',
      'getDefaultMethods/1': 'collect filter flatMap getInterfaces getMethods isEmpty map stream toCollection',
      'isMethodPresent/2': 'findMethod isPresent notNull',
      'defaultMethodSorter/2': 'compare compareTo getName hashCode toString',
    },
    helper: 'Ldev/artrun/runner/platform/MethodShortcuts;',
    redirects: {
      'getDeclaredMethods/2': ['getDeclaredMethods/0'],
      'getDefaultMethods/1': ['getMethods/0'],
      'isMethodPresent/2': ['findMethod/2'],
    },
  },
];
/** How compilers check for null. */
const ALWAYS_KNOWN = ['getClass', 'requireNonNull'];
const CLASS = 'Ljava/lang/Class;';
const BY_DESCRIPTOR = new Map(SHORTCUTS.map((it) => [`L${it.className.replaceAll('.', '/')};`, it]));
/** JUnit's own. The console's classes are many, and do their work once. */
const OF_JUNIT = /^(org\.junit\.(?!platform\.(console|reporting)\.)|junit\.|org\.opentest4j\.(?!reporting\.))/;

/** Stands for the JUnit on this class path. Undefined if it is not a known one. */
export function keyOfKnownJUnit(classPath: ClassPath): string | undefined {
  if (uncomparedJupiter(classPath) !== undefined) return undefined;
  if (!SHORTCUTS.every(({ className, known }) => isKnown(classPath.find(className), known))) return undefined;
  return hashValue(
    unique(classesOfJUnit(classPath).map(({ origin }) => origin.dex)).map((dex) => dex.header.signature),
  );
}

/** A DEX file with the classes that have shortcuts, or with all of JUnit. Undefined if they cannot be copied. */
export function copyOfJUnit(classPath: ClassPath, extent: 'shortcuts' | 'all'): Buffer | undefined {
  const classes =
    extent === 'all' ? classesOfJUnit(classPath) : classPath.findAll(SHORTCUTS.map(({ className }) => className));
  try {
    const depthOf = (type: DexClass): number => classPath.hierarchy(type).length;
    return copyClasses(
      classes.toSorted((a, b) => depthOf(a) - depthOf(b)),
      redirectsIn,
    );
  } catch (error) {
    if (error instanceof NotCopyable) return undefined;
    throw error;
  }
}

function classesOfJUnit(classPath: ClassPath): DexClass[] {
  return classPath.classes.filter(({ name }) => OF_JUNIT.test(name));
}

function isKnown(type: DexClass | undefined, known: Shortcut['known']): boolean {
  return Object.entries(known).every(([key, calls]) => {
    const allowed = [...calls.split(' '), ...ALWAYS_KNOWN];
    const methods = type?.methods.filter((method) => keyOf(method) === key) ?? [];
    // D8 makes classes of its own for lambdas and backports.
    const called = methods
      .flatMap(referencesOf)
      .filter((it) => it.kind === 'method' && !/\w\$[$\d]/.test(it.className));
    // Core library desugaring gives the same methods other types.
    const isKnownCall = ({ className, member = '' }: Reference): boolean =>
      !className.startsWith('j$.') && allowed.includes(member);
    return methods.length > 0 && called.every(isKnownCall);
  });
}

function redirectsIn(caller: MethodSymbol): ReturnType<Redirects> {
  const shortcut = BY_DESCRIPTOR.get(caller.owner);
  const calls = shortcut?.redirects[keyOf(caller)];
  if (!shortcut || !calls) return undefined;
  return (called) => {
    if (!calls.includes(keyOf(called))) return undefined;
    if (called.owner === caller.owner) return { ...called, owner: shortcut.helper };
    return called.owner === CLASS
      ? { ...called, owner: shortcut.helper, parameters: [CLASS, ...called.parameters] }
      : undefined;
  };
}

function keyOf({ name, parameters }: { name: string; parameters: string[] }): string {
  return `${name}/${parameters.length}`;
}
