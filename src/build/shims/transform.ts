// Between compiling and dexing: makes the names of tests fit for DEX, and helps test libraries to run on ART.
import type { Jar } from '../jar.js';
import type { Build } from '../request.js';
import { surveyOf, type SurveyedJar } from './survey.js';
import { TEST_LIBRARIES, type TestLibrary } from './test-libraries.js';

const SPACES_API = 30;

/** What to dex: each of the jars or its replacement, and then whatever those need. */
export async function transformClassPath(build: Build, jars: Jar[]): Promise<Jar[]> {
  const classPath: SurveyedJar[] = [];
  for (const jar of jars) classPath.push({ jar, survey: await surveyOf(jar) });
  for (const entry of classPath.filter((one) => getsEscapes(one, build.minApi))) {
    entry.jar = await (await import('./escape-names.js')).escapeNames(build, entry.jar);
  }
  // The hooks for mocks would go into the code that is measured.
  const libraries = build.purpose === 'bench' ? [] : librariesToShim(classPath);
  if (libraries.length === 0) return classPath.map(({ jar }) => jar);
  return (await import('./apply-shims.js')).applyShims(build, classPath, libraries);
}

/** The code under test keeps a name that would stop an app's build, and so stops this one. */
function getsEscapes({ jar, survey }: SurveyedJar, minApi: number): boolean {
  if (survey.unfitNames === 'none') return false;
  return jar.holdsTests || survey.holds.length > 0 || (survey.unfitNames === 'spaces' && minApi >= SPACES_API);
}

function librariesToShim(classPath: SurveyedJar[]): TestLibrary[] {
  const held = new Set(classPath.flatMap(({ survey }) => survey.holds));
  const used = new Set(classPath.flatMap(({ survey }) => survey.uses));
  const active = TEST_LIBRARIES.filter(
    ({ name, usedIf }) => held.has(name) && (usedIf === undefined || used.has(name)),
  );
  return active.filter(({ onlyWith }) => onlyWith === undefined || active.some(({ name }) => onlyWith.includes(name)));
}
