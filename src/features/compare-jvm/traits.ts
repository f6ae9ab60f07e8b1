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
  /** A library of Android's. It comes first, where a class is rewritten or the class path has the file `replaces`. */
  library?: { coordinate: string; replaces?: string };
}

const MODULE_ARGUMENT = /^--(module-path|patch-module|add-reads|add-modules)(=|$)/;

const OPENED_PACKAGES = 'lang lang.reflect io math net nio text time util util.concurrent util.concurrent.atomic';

/** `to` is a class in src/java/shims/traits. */
function calls(owners: string, names: string, to = 'Traits'): Trait['rewrite'] {
  const from = String.raw`java/${owners}\.(${names})\(.*`;
  // JUnit's own order of tests stays as it is.
  return { sign: new RegExp(names), rule: ['call', names, '^(?!(org/)?junit/)', from, `dev/artrun/shims/${to}`] };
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
      kind: 'coroutine-debug',
      title: "on ART, assertions do not turn on the coroutines' debug mode, which names them and recovers stack traces",
      advice: 'These fail alike on the JVM without that mode. Turn it on with -Dkotlinx.coroutines.debug=on.',
    },
    setUp(jvm) {
      if (![...jvm.classPath, ...jvm.arguments].join().includes('kotlinx-coroutines')) return undefined;
      return { ...jvm, arguments: [...jvm.arguments, '-da:kotlinx.coroutines...'] };
    },
  },
  {
    cause: {
      kind: 'open-platform',
      title: "reflection reaches the private members of Android's classes, where the JDK's modules refuse it",
      advice: 'These fail alike on the JVM with --add-opens.',
    },
    setUp(given) {
      const jvm = withoutModules(given) ?? given;
      const opens = OPENED_PACKAGES.split(' ').map((name) => `--add-opens=java.base/java.${name}=ALL-UNNAMED`);
      // Java 8 has no such option.
      return { ...jvm, arguments: [...jvm.arguments, '-XX:+IgnoreUnrecognizedVMOptions', ...opens] };
    },
  },
  {
    cause: {
      kind: 'replaced-class',
      title: "the device's own org.json replaces that of the inputs, and behaves differently",
      advice: "These fail alike on the JVM with Android's copy, and would in an app.",
    },
    library: {
      replaces: 'org/json/JSONObject.class',
      coordinate: 'com.vaadin.external.google:android-json:0.0.20131108.vaadin1',
    },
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
  {
    cause: {
      kind: 'class-files',
      title: 'the code defines a class file, which Android refuses, and goes on without it',
      advice: 'These fail alike on the JVM when defineClass throws.',
    },
    rewrite: {
      sign: /defineClass/,
      // A loader calls it as a method of its own.
      rule: [
        'call',
        'defineClass',
        '',
        String.raw`.*\.defineClass\(Ljava/lang/String;\[BII(Ljava/security/ProtectionDomain;)?\).*`,
        'dev/artrun/shims/Traits',
      ],
    },
  },
  {
    cause: {
      kind: 'code-source',
      title: 'a class has no ProtectionDomain on Android, and so cannot tell where it came from',
      advice: 'These fail alike on the JVM when getProtectionDomain returns null.',
    },
    rewrite: calls('lang/Class', 'getProtectionDomain'),
  },
  {
    cause: {
      kind: 'object-fields',
      title: "Android's Object declares two fields, shadow$_klass_ and shadow$_monitor_",
      advice: 'These fail alike on the JVM when reflection lists them. Stop at Object, or skip transient fields.',
    },
    rewrite: calls('lang/Class', 'getDeclaredFields', 'Traits$Shadows'),
  },
  {
    cause: {
      kind: 'icu-regex',
      title: String.raw`Android's regular expressions are ICU's, whose \w, \d, \s, \b and (?i) cover all of Unicode`,
      advice: 'These fail alike on the JVM with UNICODE_CHARACTER_CLASS. Spell out a class such as [0-9].',
    },
    rewrite: calls('(util/regex/Pattern|lang/String)', 'compile|matches|replaceAll|replaceFirst', 'Traits$Regexes'),
  },
  {
    cause: {
      kind: 'icu-text',
      title: "Android's BreakIterator and Collator are ICU's, which breaks and sorts text differently",
      advice: 'These fail alike on the JVM with ICU4J.',
    },
    rewrite: {
      sign: /java\/text\/(BreakIterator|Collator)/,
      rule: ['type', 'ICU', '', 'java/text/(BreakIterator|(?:RuleBased)?Collator|CollationKey)', 'com/ibm/icu/text/$1'],
    },
    library: { coordinate: 'com.ibm.icu:icu4j:66.1' },
  },
  {
    cause: {
      kind: 'open-constructors',
      title: 'on Android, Constructor.newInstance calls a private constructor without setAccessible',
      advice: 'These fail alike on the JVM when it does so too.',
    },
    rewrite: calls('lang/reflect/Constructor', 'newInstance'),
  },
  {
    cause: {
      kind: 'system-properties',
      title: "the code goes by the runtime's name or version, and Android's are such as Dalvik and java.version 0",
      advice: "These fail alike on the JVM when System.getProperty gives Android's answers.",
    },
    rewrite: calls('lang/System', 'getProperty'),
  },
  {
    cause: {
      kind: 'system-properties',
      title: 'Android ignores a change to a system property such as os.name or line.separator',
      advice: 'These fail alike on the JVM when it ignores that too.',
    },
    rewrite: calls('lang/System', 'setProperty'),
  },
];
