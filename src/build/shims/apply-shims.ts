// Redirects test libraries to artrun's classes, adds those, and says what was done.
import { count } from '../../core/words.js';
import type { Jar } from '../jar.js';
import type { Build } from '../request.js';
import { shimJars } from './shim-jars.js';
import { addMockHooks } from './mock-hooks.js';
import { rewriteJar } from './rewrite.js';
import type { Redirect, Rule } from './rules.js';
import { scannedClasses } from './scanned-classes.js';
import { isOwn, type SurveyedJar } from './survey.js';
import { shimTestClasses } from './test-classes.js';
import type { TestLibrary } from './test-libraries.js';

export async function applyShims(build: Build, classPath: SurveyedJar[], libraries: TestLibrary[]): Promise<Jar[]> {
  const markers = new Set(classPath.flatMap(({ survey }) => survey.markers));
  const isDue = ({ until = Infinity, onlyIf }: Redirect): boolean =>
    build.minApi < until && (onlyIf === undefined || markers.has(onlyIf));
  const applied = new Set<string>();
  let jars: Jar[] = [];
  for (const { jar, survey } of classPath) {
    const held = libraries.filter(({ name }) => survey.holds.includes(name));
    const rules = held.flatMap((library) => library.redirects.filter(isDue).map((one) => ruleOf(library, one)));
    const selects = (path: string): boolean => held.some(({ classes }) => classes.test(path));
    const result = rules.length > 0 ? await rewriteJar(build, jar, rules, selects) : { jar, applied: [] };
    jars.push(result.applied.length > 0 ? result.jar : jar);
    for (const label of result.applied) applied.add(label);
  }

  const given = libraries
    .map((library) => ({
      ...library,
      redirects: library.redirects.filter((one) => applied.has(labelOf(library, one))),
    }))
    .filter(({ redirects }) => redirects.length > 0);
  const changes = given.map(
    ({ name, redirects }) => `${name} gets ${[...new Set(redirects.map(({ gives }) => gives))].join(', ')}`,
  );
  const parts = new Set(given.flatMap(({ redirects }) => redirects.flatMap(({ needs }) => needs)));
  const added = await shimJars(
    build,
    parts,
    jars.filter((jar) => !isOwn(jar)),
  );
  for (const [i, { survey }] of classPath.entries())
    jars[i] = await shimTestClasses(build, jars[i] as Jar, survey, parts);
  if (parts.has('class-graph')) added.push(await scannedClasses(jars));
  if (parts.has('hooks')) {
    const mockers = classPath.flatMap(({ jar, survey }) => (isOwn(jar) || jar.holdsTests ? survey.mockers : []));
    const hooked = await addMockHooks(build, jars, mockers);
    jars = hooked.jars;
    if (hooked.classes > 0)
      changes.push(`hooks go into ${count(hooked.classes, 'class', 'classes')} that tests may mock`);
  }
  if (changes.length > 0) build.onNotice?.(`to run on ART, ${changes.join('; ')}`);
  return [...jars, ...added];
}

function labelOf({ name }: TestLibrary, { kind, from }: Redirect): string {
  return `${name} ${kind} ${from}`;
}

function ruleOf(library: TestLibrary, redirect: Redirect): Rule {
  return [redirect.kind, labelOf(library, redirect), library.classes.source, redirect.from, redirect.to];
}
