// Between compiling and dexing: makes the names of tests fit for DEX, and helps test libraries to run on ART.
import type { Jar } from '../jar.js';
import type { Build } from '../request.js';
import { FOR_TEST_SOURCES } from './backports.js';
import { surveyOf, type SurveyedJar } from './survey.js';
import { TEST_LIBRARIES, type TestLibrary } from './test-libraries.js';

const SPACES_API = 30;
const TEST_SOURCES: TestLibrary = { name: 'test code', classes: /^/, redirects: FOR_TEST_SOURCES };

/**
 * What to dex: each of the jars or its replacement, and then whatever those need. `testFolders` hold what a build has
 * compiled from its test sources, which never ship.
 */
export async function transformClassPath(
  build: Build,
  jars: Jar[],
  testFolders: string[] = [],
  presumed: string[] = [],
): Promise<Jar[]> {
  const classPath: SurveyedJar[] = [];
  for (const jar of jars) classPath.push({ jar, survey: await surveyOf(jar) });
  for (const entry of classPath.filter((one) => getsEscapes(one, build.minApi))) {
    entry.jar = await (await import('./escape-names.js')).escapeNames(build, entry.jar);
  }
  // The hooks for mocks would go into the code that is measured.
  const libraries = build.purpose === 'bench' ? [] : librariesToShim(classPath, presumed);
  const ofTests = classPath.filter(
    ({ jar, survey }) => survey.wantsBackports && testFolders.includes(jar.folder ?? ''),
  );
  if (ofTests.length > 0 && build.purpose !== 'bench') {
    for (const entry of ofTests) entry.survey = { ...entry.survey, holds: [TEST_SOURCES.name] };
    libraries.push(TEST_SOURCES);
  }
  if (libraries.length === 0) return classPath.map(({ jar }) => jar);
  return (await import('./apply-shims.js')).applyShims(build, classPath, libraries);
}

/** The code under test keeps a name that would stop an app's build, and so stops this one. */
function getsEscapes({ jar, survey }: SurveyedJar, minApi: number): boolean {
  if (survey.unfitNames === 'none') return false;
  return jar.holdsTests || survey.holds.length > 0 || (survey.unfitNames === 'spaces' && minApi >= SPACES_API);
}

function librariesToShim(classPath: SurveyedJar[], presumed: string[]): TestLibrary[] {
  const held = new Set(classPath.flatMap(({ survey }) => survey.holds));
  const used = new Set([...presumed, ...classPath.flatMap(({ survey }) => survey.uses)]);
  const markers = new Set(classPath.flatMap(({ survey }) => survey.markers));
  const active = TEST_LIBRARIES.filter(
    ({ name, usedIf, onlyIf }) =>
      held.has(name) && (onlyIf === undefined || markers.has(onlyIf)) && (usedIf === undefined || used.has(name)),
  );
  return active.filter(({ onlyWith }) => onlyWith === undefined || active.some(({ name }) => onlyWith.includes(name)));
}
