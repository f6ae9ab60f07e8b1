// Proves causes: a test that fails on the JVM as on ART once it is given one trait of Android's, and not otherwise.
import { openEntries } from '../../build/class-path/entries.js';
import { compileOwnJava } from '../../build/compile/own-java.js';
import { readJar, type Jar } from '../../build/jar.js';
import type { JavaRequest } from '../../build/request.js';
import { fetchJars, rewriteJar } from '../../build/shims/rewrite.js';
import { UserError } from '../../core/errors.js';
import { fullTestName } from '../../core/test-id.js';
import { isOwnFrame } from '../../crash/diagnose/framework-frames.js';
import { causeChain, rootOf } from '../../crash/diagnose/root-cause.js';
import type { TestResult } from '../../events/events.js';
import type { Cause } from './causes/rule.js';
import { TRAITS, withoutModules, type JvmSetup, type Trait } from './traits.js';

/** Identity hashes, quoted frames, and the line and the padding that Truth adds where it can read the class file. */
const PASSING_WORDS = /@[\da-f]+\b|^value of *:.*|\t(?:at |\.\.\. \d).*|\s/gm;

export type Trial = (jvm: JvmSetup, tests: TestResult[]) => Promise<TestResult[]>;

/** `failed` are ART's results. Returns the causes by full name. */
export async function proveCauses(
  failed: TestResult[],
  jvm: JvmSetup,
  trial: Trial,
  request: JavaRequest,
): Promise<Map<string, Cause>> {
  const proven = new Map<string, Cause>();
  const failingAlike = async (setup: JvmSetup | undefined, tests: TestResult[]): Promise<string[]> => {
    const there = new Set(setup && tests.length > 0 ? (await trial(setup, tests)).map(signatureOf) : []);
    return tests.filter((test) => there.has(signatureOf(test))).map(fullTestName);
  };
  const isProven = (test: TestResult): boolean => proven.has(fullTestName(test));
  for (const trait of TRAITS) {
    const open = failed.filter((test) => !isProven(test));
    if (open.length === 0) break;
    for (const name of await failingAlike(await withTrait(jvm, trait, request), open)) proven.set(name, trait.cause);
  }
  // Some tests fail merely for being run again, or without the others.
  for (const name of await failingAlike(jvm, failed.filter(isProven))) proven.delete(name);
  return proven;
}

/** The runtimes word their own exceptions differently, so only an assertion's message counts. */
function signatureOf(result: TestResult): string {
  const [failure] = result.failures ?? [];
  if (failure === undefined) return '';
  const chain = causeChain(failure);
  const { type, message, frames } = rootOf(chain);
  const place = /\(.*/.exec(frames.find((frame) => isOwnFrame(frame, result.className)) ?? '')?.[0];
  const words = failure.isAssertion && chain.length === 1 ? message.replace(PASSING_WORDS, '') : '';
  return JSON.stringify([fullTestName(result), type, place, words]);
}

async function withTrait(given: JvmSetup, trait: Trait, request: JavaRequest): Promise<JvmSetup | undefined> {
  const { rewrite, library } = trait;
  if (trait.setUp) return trait.setUp(given);
  const jvm = withoutModules(given) ?? given;
  const selects = (_: string, bytes: Buffer): boolean => rewrite?.sign.test(bytes.toString('latin1')) ?? false;
  const ahead: Jar[] = [];
  let replaces = false;
  try {
    for (const jar of await openEntries(jvm.classPath.map((path) => ({ path, holdsTests: false })))) {
      const { classes } = await readJar(jar);
      replaces ||= classes.has(library?.replaces ?? '');
      if (!rewrite || ![...classes].some((entry) => selects(...entry))) continue;
      const result = await rewriteJar(request, jar, [rewrite.rule], selects);
      if (result.applied.length > 0) ahead.push(result.jar);
    }
    if (ahead.length === 0 && !replaces) return undefined;
    if (library) ahead.push(...(await fetchJars(request, library.coordinate)));
    const own = await compileOwnJava(request, 'shims/traits', "Android's traits", []);
    return { ...jvm, classPath: [...ahead.map(({ path }) => path), ...jvm.classPath, own.path] };
  } catch (error) {
    // The tests have their verdicts, and then only lack a cause.
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
