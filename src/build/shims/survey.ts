// What in a jar calls for a transform, read once for each content.
import { cachedValue } from '../../core/cache.js';
import { isUnfit } from '../../core/dex-names.js';
import { hashValue } from '../../core/hash.js';
import { methodsCalledBy } from '../class-file.js';
import { readJar, type Jar } from '../jar.js';
import { FOR_TEST_SOURCES } from './backports.js';
import { namesIn } from './class-names.js';
import { TEST_LIBRARIES } from './test-libraries.js';

/** Raise it when the survey of the same jar would differ. */
const REVISION = 2;
const MARKERS = TEST_LIBRARIES.flatMap((it) => [it, ...it.redirects].flatMap(({ onlyIf }) => onlyIf ?? []));
const BACKPORTED = new RegExp(`^(?:${FOR_TEST_SOURCES.map(({ from }) => from).join('|')})$`);
const SEARCHES = hashValue([
  MARKERS,
  BACKPORTED.source,
  TEST_LIBRARIES.map(({ name, classes, usedIf }) => [name, classes.source, usedIf?.source]),
]);
const USES_MOCKS = /org\/mockito\/|io\/mockk\//;

export interface Survey {
  /** The worst in the names that it declares or refers to. */
  unfitNames: 'none' | 'spaces' | 'punctuation';
  /** The names of test libraries. */
  holds: string[];
  uses: string[];
  /** The class files that it has of those that a redirect asks for. */
  markers: string[];
  /** Its classes that use a mocking library. */
  mockers: string[];
  /** One of the project's own classes calls a method that has a backport. */
  wantsBackports: boolean;
}

export interface SurveyedJar {
  jar: Jar;
  survey: Survey;
}

/** The project's own classes are never taken for a test library, so that one can be the code under test. */
export function isOwn(jar: Jar): boolean {
  return jar.folder !== undefined || (jar.holdsTests && jar.isCached === true);
}

function callsBackported(classFile: Buffer): boolean {
  return methodsCalledBy(classFile).some((method) => BACKPORTED.test(method));
}

export function surveyOf(jar: Jar): Promise<Survey> {
  return cachedValue('surveys', hashValue([REVISION, SEARCHES, jar.key, isOwn(jar)]), async () => {
    const [holds, uses, mockers] = [new Set<string>(), new Set<string>(), new Array<string>()];
    const unfit: string[] = [];
    let wantsBackports = false;
    const files = (await readJar(jar)).classes;
    for (const [path, bytes] of files) {
      unfit.push(...namesIn(bytes).filter(isUnfit));
      const library = isOwn(jar) ? undefined : TEST_LIBRARIES.find(({ classes }) => classes.test(path));
      if (library !== undefined) {
        holds.add(library.name);
        continue;
      }
      wantsBackports ||= isOwn(jar) && callsBackported(bytes);
      const code = bytes.toString('latin1');
      for (const { name, usedIf } of TEST_LIBRARIES) if (usedIf?.test(code)) uses.add(name);
      if (USES_MOCKS.test(code)) mockers.push(path.slice(0, -'.class'.length));
    }
    const hasPunctuation = unfit.some((name) => isUnfit(name.replaceAll(' ', '')));
    const unfitNames = hasPunctuation ? 'punctuation' : unfit.length > 0 ? 'spaces' : 'none';
    return {
      unfitNames,
      holds: [...holds],
      uses: [...uses],
      markers: MARKERS.filter((path) => files.has(path)),
      mockers,
      wantsBackports,
    };
  });
}
