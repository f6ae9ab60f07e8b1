// Folds the test settings of a project's own build into a run's options. What the user gave wins.
import { sep } from 'node:path';
import { activeIn, hasAssertions, type DeviceTestSettings, type Pair, type TestSettings } from './test-settings.js';
import { literalPattern } from '../core/literal-pattern.js';
import type { ProjectFiles } from '../core/project-files.js';
import type { TestRule } from '../core/test-rule.js';
import { WORK_FOLDER } from '../device/work-folder.js';
import type { BuildChoices } from '../run/build-choices.js';
import type { InputOptions, RunOptions } from '../run/options.js';

/** ART ignores these on its command line, or they describe the place of the run, which artrun chooses. */
const FIXED_PROPERTIES =
  /^(user\.(dir|home|timezone)|java\.(io\.tmpdir|home|class\.path|security\.manager|locale\.providers)|(file|path|line)\.separator|file\.encoding)$/;
/** The JVM of `--compare-jvm` takes these all the same, or its verdicts would not be the build's. */
const OF_JVM_ALONE = /^(user\.timezone|java\.locale\.providers)$/;
/** With the host's values, the VM would not start. */
const FIXED_VARIABLES = /^(PATH|HOME|TMPDIR|(BOOT)?CLASSPATH|LD_\w+|ANDROID_(ROOT|DATA|\w+_ROOT))$/;
/** These open up the JVM's modules, or language features, and ART needs no such leave. */
const OPENS_JVM =
  /^(--(add-(opens|exports|reads|modules)|illegal-access|enable-(preview|native-access))|-XX:\+EnableDynamicAgentLoading)\b/;
const ASSERTIONS_ON = /^-(ea|enableassertions)$/;
const UNAPPLIED = 'these test settings of the build do not apply';
const CLASHING = 'the build runs its tests with several values of these, and all get the first';

export type { BuildChoices };

/** What a run's options gain from a build, and no flag sets. */
export interface FromBuild {
  testRules?: TestRule[];
  projectFiles?: ProjectFiles;
  /** For the JVM of `--compare-jvm`. */
  jvmArguments?: string[];
}

/** The options that the user set. The others have their defaults, which give way to the build. */
export interface Chosen {
  chosen?: string[];
}

export type Foldable = InputOptions & Partial<RunOptions & BuildChoices> & Chosen;

export interface Folded<Options> {
  options: Options & FromBuild;
  /** What does not apply, by name and never by value. */
  notices: string[];
}

export function withBuildSettings<Options extends Foldable>(
  options: Options,
  tests: TestSettings[],
  projectFiles: ProjectFiles | undefined,
): Folded<Options> {
  const active = activeIn(tests);
  const assertions = hasAssertions(tests);
  const properties = merge(active, 'properties', options.define ?? []);
  const environment = merge(active, 'environment', options.env ?? []);
  const jvmArguments = active.flatMap(({ jvmArguments }) => withValuesJoined(jvmArguments));
  const isOpen = (key: keyof RunOptions): boolean => !options.chosen?.includes(key);
  const retries = Math.max(...active.map(({ retries }) => retries));
  const unapplied = new Set([
    ...active.flatMap(({ unapplied }) => unapplied),
    ...jvmArguments.filter((word) => !OPENS_JVM.test(word) && !ASSERTIONS_ON.test(word)).map(nameOfJvmFlag),
    ...(active.every((it) => it.assertions === assertions) ? [] : ['enableAssertions=false']),
    ...properties.unapplied,
    ...environment.unapplied,
  ]);
  return {
    options: {
      ...options,
      define: properties.words.flatMap(withAndroidName),
      env: environment.words,
      ...(isOpen('isolate') && active.some(({ forksEachClass }) => forksEachClass) && { isolate: 'class' }),
      ...(isOpen('retries') && retries > 0 && { retries }),
      testRules: tests.map(({ rule }) => rule),
      projectFiles,
      jvmArguments: [
        ...new Set(jvmArguments.filter((word) => OPENS_JVM.test(word))),
        ...propertiesOfJvm(active),
        ...(assertions ? [] : ['-da']),
      ],
    },
    notices: [...notice(unapplied, UNAPPLIED), ...properties.notices, ...environment.notices],
  };
}

/** An Android module's `testInstrumentationRunnerArguments` become `-e`. */
export function withDeviceTestSettings<Options extends Foldable>(
  options: Options,
  modules: DeviceTestSettings[],
): Folded<Options> {
  const given = options.runnerArg ?? [];
  const ofUser = new Set(given.map((word) => word.replace(/=.*/s, '')));
  const values = new Map<string, string>();
  const [unapplied, clashing] = [new Set(modules.flatMap(({ unapplied }) => unapplied)), new Set<string>()];
  for (const [name, value] of modules.flatMap(({ runnerArguments }) => runnerArguments)) {
    if (ofUser.has(name)) continue;
    if (!/^[^=\0]+$/.test(name) || value.includes('\0')) unapplied.add(`-e ${name}`);
    else if (!values.has(name)) values.set(name, value);
    else if (values.get(name) !== value) clashing.add(`-e ${name}`);
  }
  return {
    options: { ...options, runnerArg: [...[...values].map(([name, value]) => `${name}=${value}`), ...given] },
    notices: [...notice(unapplied, UNAPPLIED), ...notice(clashing, CLASHING)],
  };
}

function notice(titles: Set<string>, text: string): string[] {
  return titles.size > 0 ? [`${text}: ${[...titles].join(', ')}`] : [];
}

/** The first module's value wins, as for other properties. */
function propertiesOfJvm(tests: TestSettings[]): string[] {
  const values = new Map(tests.toReversed().flatMap(({ properties }) => properties));
  return [...values].filter(([name]) => OF_JVM_ALONE.test(name)).map(([name, value]) => `-D${name}=${value}`);
}

interface Merged {
  /** `name=value`, the user's own last. */
  words: string[];
  unapplied: string[];
  notices: string[];
}

function merge(tests: TestSettings[], kind: 'properties' | 'environment', given: string[]): Merged {
  const ofUser = new Set(given.map((word) => word.replace(/=.*/s, '')));
  const values = new Map<string, string>();
  const [unapplied, clashing, onHost] = [new Set<string>(), new Set<string>(), new Set<string>()];
  for (const settings of tests) {
    for (const [name, hostValue] of new Map(settings[kind])) {
      if (ofUser.has(name) || isSoAlready([name, hostValue])) continue;
      const title = kind === 'properties' ? `-D${name}` : `$${name}`;
      const value = inWorkFolder(hostValue, settings.workingFolder);
      if (!canSet(kind, [name, value])) unapplied.add(title);
      else if (!values.has(name)) values.set(name, value);
      else if (values.get(name) !== value) clashing.add(title);
      if (values.has(name) && pathPattern(settings.root).test(value)) onHost.add(title);
    }
  }
  return {
    words: [...[...values].map(([name, value]) => `${name}=${value}`), ...given],
    unapplied: [...unapplied],
    notices: [
      ...notice(clashing, CLASHING),
      ...notice(onHost, "these name files outside the tests' working folder, which the device lacks"),
    ],
  };
}

/** Android takes the default locale's country from another property than the JVM does. */
function withAndroidName(property: string): string[] {
  return property.startsWith('user.country=') ? [property, property.replace('country', 'region')] : [property];
}

function isSoAlready([name, value]: Pair): boolean {
  return name === 'file.encoding' && /^utf-?8$/i.test(value);
}

function canSet(kind: 'properties' | 'environment', [name, value]: Pair): boolean {
  if (value.includes('\0')) return false;
  if (kind === 'properties') return /^[^=]+$/.test(name) && !FIXED_PROPERTIES.test(name);
  return /^[A-Za-z_]\w*$/.test(name) && !FIXED_VARIABLES.test(name);
}

function inWorkFolder(value: string, hostFolder: string): string {
  const moved = value.replace(new RegExp(pathPattern(hostFolder), 'g'), WORK_FOLDER);
  return moved === value ? value : moved.replaceAll(sep, '/');
}

/** The folder as the start of a path, and not as a part of a longer name. */
function pathPattern(folder: string): RegExp {
  return new RegExp(`(?<![\\w.-])${literalPattern(folder)}(?![\\w.-])`);
}

/** `--add-opens a/b=c` becomes `--add-opens=a/b=c`. */
function withValuesJoined(words: string[]): string[] {
  const isValue = (word: string | undefined): boolean => word !== undefined && !/^[-@]/.test(word);
  return words.flatMap((word, index) => {
    if (isValue(word)) return [];
    return isValue(words[index + 1]) ? `${word}=${words[index + 1]}` : word;
  });
}

function nameOfJvmFlag(word: string): string {
  return /^-XX:[+-]?\w+|^-X(m[snx]|ss)|^-+[\w-]+/.exec(word)?.[0] ?? 'a file of JVM arguments';
}
