// Puts the settings of a module's build under the run's options. What the user gave wins.
import { existsSync } from 'node:fs';
import { isAbsolute, posix, sep } from 'node:path';
import { isFile, isInside } from '../build/files.js';
import { literalPattern } from '../core/literal-pattern.js';
import { FILES_ROOT, type ModuleFiles } from '../core/project-files.js';
import type { BuildModule, TestSettings } from './build-answer.js';
import { withDeviceRunSettings } from './device-tests.js';
import { propertiesOf, unappliedArguments } from './jvm-arguments.js';
import type { Module, Pair } from './module.js';
import type { ModuleOptions } from './options.js';

/** No app on Android can set these either. */
const FIXED_PROPERTY =
  /^(user\.dir|java\.(home|class\.path|security\.manager|locale\.providers)|(file|path|line)\.separator|file\.encoding)$/;
/** A folder of the host's that the run has one of its own for. */
const PLACE_OF_RUN = /^(java\.io\.tmpdir|user\.home|HOME|TMPDIR)$/;
/** What Maven tells the tests of itself. */
const OF_MAVEN = /^(localRepository$|maven\.)/;
/** With the host's values, the VM would not start. */
const FIXED_VARIABLE = /^(PATH|(BOOT)?CLASSPATH|LD_\w+|ANDROID_(ROOT|DATA|\w+_ROOT))$/;

export function withBuildSettings<Options extends ModuleOptions>(
  given: Options,
  { tests, deviceTests, debugFiles, unapplied: ofBuild }: BuildModule,
  files: ModuleFiles | undefined,
): Pick<Module<Options>, 'options' | 'unapplied'> {
  const options = deviceTests ? withDeviceRunSettings(given, deviceTests) : { ...given };
  const unapplied = [...ofBuild, ...(tests ? unappliedArguments(tests) : [])];
  /** As `name=value`, the user's own last. */
  const wordsOf = (pairs: Pair[], own: string[], prefix: string, canSet: (name: string) => boolean): string[] => {
    const ofUser = new Set(own.map((word) => word.replace(/=.*/s, '')));
    const words = [...new Map(pairs)].flatMap(([name, hostValue]) => {
      const value = files ? onDevice(hostValue, files) : hostValue;
      const isOnHost = files !== undefined && value === hostValue && isAbsolute(value) && !OF_MAVEN.test(name);
      if (ofUser.has(name) || (isOnHost && PLACE_OF_RUN.test(name))) return [];
      const isSet = canSet(name) && !value.includes('\0');
      if (!isSet || (isOnHost && isFile(value))) unapplied.push(prefix + name);
      return isSet ? `${name}=${value}` : [];
    });
    return [...words, ...own];
  };
  const isName = (name: string): boolean => /^[^=\0]+$/.test(name);
  if (deviceTests) options.runnerArg = wordsOf(deviceTests.runnerArguments, given.runnerArg, '-e ', isName);
  if (debugFiles) {
    // A --mapping may be a copy, and one that applied twice would change the lines twice.
    if (given.mapping.length === 0) options.mapping = debugFiles.mapping.filter(existsSync);
    options.symbols = [...given.symbols, ...debugFiles.symbols];
  }
  if (tests) {
    const properties = [...impliedByEnvironment(tests), ...propertiesOf(tests)];
    const isVariable = (name: string): boolean => /^[A-Za-z_]\w*$/.test(name) && !FIXED_VARIABLE.test(name);
    const settable = properties.filter(([name]) => !FIXED_PROPERTY.test(name));
    options.define = wordsOf(settable, given.define, '-D', isName);
    options.env = wordsOf(tests.environment, given.env, 'env.', isVariable);
    const isOpen = (key: keyof ModuleOptions | 'jobs'): boolean => !given.chosen?.includes(key);
    if (isOpen('isolate') && tests.forksEachClass) options.isolate = 'class';
    if (isOpen('jobs')) options.forks = tests.forks;
    if (isOpen('retries')) options.retries = tests.retries;
    if (isOpen('failOnFlaky') && tests.failsOnFlaky) options.failOnFlaky = true;
    if (isOpen('checkJni')) options.checkJni = tests.jvmArguments.includes('-Xcheck:jni');
    if (!files?.project.roots.some(({ path }) => isInside(path, tests.workingFolder)))
      unapplied.push('workingDirectory');
  }
  return { options, unapplied: [...new Set(unapplied)] };
}

/** A JVM takes its time zone and locale from these variables, and ART does not. */
function impliedByEnvironment({ environment }: TestSettings): Pair[] {
  const { TZ, LC_ALL, LANG } = Object.fromEntries(environment) as Record<string, string | undefined>;
  const [, language, country] = /^([a-z]{2,3})_([A-Z]{2})\b/.exec(LC_ALL ?? LANG ?? '') ?? [];
  const implied = { 'user.timezone': TZ?.replace(/^:/, ''), 'user.language': language, 'user.country': country };
  return Object.entries(implied).flatMap(([name, value]): Pair[] => (value ? [[name, value]] : []));
}

/** With each path of the project's as it is on the device. */
function onDevice(value: string, { project }: ModuleFiles): string {
  const moved = project.roots.reduce((text, { path, name }) => {
    const start = new RegExp(`(?<![\\w.-])${literalPattern(path)}(?![\\w.-])`, 'g');
    return text.replace(start, () => posix.join(FILES_ROOT, name));
  }, value);
  return moved === value ? value : moved.replaceAll(sep, '/');
}
