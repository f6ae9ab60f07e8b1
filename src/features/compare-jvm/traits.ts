// The traits of Android that the JVM can be given, one at a time. No failure's wording proves that one is to blame.
import { delimiter } from 'node:path';
import type { Rule } from '../../build/shims/rules.js';
import type { Cause } from './causes/rule.js';

export interface JvmSetup {
  classPath: string[];
  arguments: string[];
}

export interface Trait {
  cause: Cause;
  /** Undefined if the JVM has the trait as it is. */
  setUp?(jvm: JvmSetup): JvmSetup | undefined;
  /** Or else what is done to the classes that hold this text. */
  rewrite?: { sign: RegExp; rule: Rule };
}

const MODULE_ARGUMENT = /^--(module-path|patch-module|add-reads|add-modules)(=|$)/;

function calls(owners: string, names: string): Trait['rewrite'] {
  const from = String.raw`java/${owners}\.(${names})\(.*`;
  // JUnit's own order of tests stays as it is.
  return { sign: new RegExp(names), rule: ['call', names, '^(?!(org/)?junit/)', from, 'dev/artrun/shims/Traits'] };
}

export function withoutModules(jvm: JvmSetup): JvmSetup | undefined {
  const words = jvm.arguments;
  const modulePath = words.includes('--module-path') ? words[words.indexOf('--module-path') + 1] : undefined;
  if (modulePath === undefined) return undefined;
  const isValue = (index: number): boolean => MODULE_ARGUMENT.exec(words[index - 1] ?? '')?.[2] === '';
  return {
    classPath: [...jvm.classPath, ...modulePath.split(delimiter)],
    arguments: words.filter((word, index) => !MODULE_ARGUMENT.test(word) && !isValue(index)),
  };
}

/** Rewritten classes lose their module and their newer variants, so the traits for those come first. */
export const TRAITS: Trait[] = [
  {
    cause: {
      kind: 'locale-data',
      title: "the build chooses the JDK's older locale data, and Android has only CLDR's",
      advice: 'These fail alike on the JVM without -Djava.locale.providers.',
    },
    setUp(jvm) {
      const words = jvm.arguments.filter((word) => !word.startsWith('-Djava.locale.providers='));
      return words.length < jvm.arguments.length ? { ...jvm, arguments: words } : undefined;
    },
  },
  {
    cause: {
      kind: 'modules',
      title: 'Android has no modules, and so no service that only module-info provides',
      advice: 'These fail alike on the class path of the JVM. List a service in META-INF/services too.',
    },
    setUp: withoutModules,
  },
  {
    cause: {
      kind: 'multi-release',
      title: "the JVM takes a multi-release jar's classes for newer Javas, and Android those for Java 8",
      advice: 'These fail alike on the JVM with -Djdk.util.jar.enableMultiRelease=false.',
    },
    setUp: (jvm) => ({ ...jvm, arguments: [...jvm.arguments, '-Djdk.util.jar.enableMultiRelease=false'] }),
  },
  {
    cause: {
      kind: 'member-order',
      title: 'reflection lists fields and methods by name, not as they were declared',
      advice: 'These fail alike on the JVM in that order. Java promises none, so compare without it, or state one.',
    },
    rewrite: calls('lang/Class', 'get(Declared)?(Fields|Methods)'),
  },
  {
    cause: {
      kind: 'desugared-record',
      title: 'D8 desugars records into plain classes',
      advice: 'These fail alike on the JVM with such classes. An app for this API level has them too.',
    },
    rewrite: { sign: /java\/lang\/Record/, rule: ['desugar-records'] },
  },
  {
    cause: {
      kind: 'class-resources',
      title: 'a class file is read as a resource, and Android has only DEX',
      advice: 'These fail alike on the JVM when it finds no such resource.',
    },
    rewrite: calls('(lang/Class|lang/ClassLoader|net/URLClassLoader)', 'getResource(AsStream)?'),
  },
];
