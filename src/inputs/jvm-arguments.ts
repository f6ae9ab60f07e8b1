// What the arguments of a build's test JVM mean for a run on ART.
import { basename, delimiter } from 'node:path';
import type { TestSettings } from './build-answer.js';
import type { HostJvm, Pair } from './module.js';

/** These tune or open up a JVM, or are for what Android lacks. `-Xcheck:jni` and plain assertions are applied. */
const HARMLESS =
  /^(-X(m[snx]|ss|share|log|int|batch|comp|mixed|verify|debug|runjdwp|check:jni|X:(?!VMOptionsFile|Flags))|--(add-|patch-module|module-path|upgrade-module|limit-modules|illegal-|enable-|sun-misc-|finalization)|-(p|server|client|d64|noverify|verbose|showversion|[ed]sa|ea|enableassertions|(en|dis)ablesystemassertions|agentlib:jdwp)\b|-(da|disableassertions)$)/;
/** artrun measures coverage and makes mocks in its own way. */
const HARMLESS_AGENT = /jacoco|mockito|byte-buddy-agent|mockk-agent/;
/** With these, the JVM of `--compare-jvm` would wait for a debugger, or add to the build's coverage. */
const OF_BUILD_ALONE = /^-(javaagent:[^=]*jacoco[^=/\\]*(=|$)|agentlib:jdwp|Xrunjdwp)/;

export function propertiesOf({ jvmArguments, properties }: TestSettings): Pair[] {
  const flags = jvmArguments.filter((word) => word.startsWith('-D')).map((word) => word.slice(2).split(/=(.*)/s));
  return [...flags.map(([name = '', value = '']): Pair => [name, value]), ...properties];
}

/** `assert` is decided when the code is dexed. */
export function hasAssertions({ jvmArguments }: TestSettings): boolean {
  return jvmArguments.findLast((word) => /^-([ed]a|(en|dis)ableassertions)$/.test(word))?.startsWith('-e') ?? false;
}

/** By name, and never with a value. A word without a dash is the value of the one before. */
export function unappliedArguments(settings: TestSettings): string[] {
  return settings.jvmArguments.flatMap((word) => {
    if (word.startsWith('@')) return '@argfile';
    if (/^-(ea|enableassertions):/.test(word) && !hasAssertions(settings)) return '-ea:';
    if (!word.startsWith('-') || word.startsWith('-D') || HARMLESS.test(word)) return [];
    const agent = /^-javaagent:([^=]*)/.exec(word)?.[1];
    if (agent === undefined) return /^-XX:\w+|^-+[\w/-]+/.exec(word)?.[0] ?? word;
    return HARMLESS_AGENT.test(basename(agent)) ? [] : `-javaagent:${basename(agent).replace(/(-\d.*)?\.jar$/, '')}`;
  });
}

export function hostJvmOf(classPath: string[], settings: TestSettings | undefined): HostJvm {
  if (settings === undefined) return { classPath };
  const { java, jvmArguments, properties, modulePath = [], environment, workingFolder } = settings;
  const words = [
    ...(modulePath.length > 0 ? ['--module-path', modulePath.join(delimiter)] : []),
    ...jvmArguments.filter((word) => !OF_BUILD_ALONE.test(word)),
    ...properties.map(([name, value]) => `-D${name}=${value}`),
  ];
  return {
    classPath: [...classPath.filter((path) => !modulePath.includes(path)), ...(settings.hostOnlyJars ?? [])],
    ofBuild: { java, arguments: words, environment, workingFolder },
  };
}
