// Adds the parts of JUnit that the code needs and lacks.
import { UserError } from '../../core/errors.js';
import { ENGINES, takesEngine, type TestRule } from '../../core/test-rule.js';
import { openEntries } from './entries.js';
import type { Jar } from '../jar.js';
import { factsOfAll } from '../jar-facts.js';
import { JUNIT_PARTS, type JUnitPart } from './junit-parts.js';
import { resolveDependencies } from './maven-resolver.js';
import type { Build } from '../request.js';

const DEFAULT_VERSIONS = {
  jupiter: '5.14.1',
  junit4: '4.13.2',
  hamcrest: '2.2',
  hamcrestCore: '1.3',
  // The last for Java 8, whose library is the nearest to Android's.
  testng: '7.5.1',
  testngEngine: '1.0.6',
};

/** The engine needs 6.14.3. */
const OLD_TESTNG = /\btestng-(?:[45]\.|6\.(?:\d|1[0-3]|14\.[0-2])\b)[^/]*\.jar$/;

const PLATFORM_GROUP = 'org.junit.platform:';

type Family = 'jupiter' | 'junit4';

/** The class path with JUnit complete. `usedBySources` is what the sources that are yet to be compiled refer to. */
export async function withJUnit(
  request: Build,
  classPath: Jar[],
  usedBySources: JUnitPart[],
  rule?: TestRule,
): Promise<Jar[]> {
  const override = request.junitVersion === undefined ? undefined : parseVersion(request.junitVersion);
  const all = await factsOfAll(classPath);
  const replaced = all.filter(
    ({ isJUnit, release }) => isJUnit && release && familyOf(release.version) === override?.family,
  );
  const used = new Set([...usedBySources, ...all.flatMap((facts) => facts.uses)]);
  const runsTestNg = rule === undefined || takesEngine(rule, ENGINES.testng);
  const needed = neededParts(used, new Set(all.flatMap((facts) => facts.holds)), request.purpose, runsTestNg);
  const tooOld = needed.includes('testngEngine') ? all.find(({ jar }) => OLD_TESTNG.test(jar.label)) : undefined;
  if (tooOld) {
    request.onNotice?.(`TestNG ${DEFAULT_VERSIONS.testng} replaces ${tooOld.jar.label}, which its engine cannot run`);
  }
  const kept = all.filter((facts) => facts !== tooOld && !replaced.includes(facts));
  const held = new Set(kept.flatMap((facts) => facts.holds));
  const artifacts = new Set([
    ...needed.filter((part) => !held.has(part)).map((part) => JUNIT_PARTS[part].artifact),
    ...replaced.flatMap(({ release }) => (release ? [artifactOf(release.title)] : [])),
  ]);

  const versions = { ...DEFAULT_VERSIONS };
  for (const { release } of kept.toReversed()) {
    if (release !== undefined) versions[familyOf(release.version)] = release.version.replace(/^1\./, '5.');
  }
  if (override !== undefined) versions[override.family] = override.version;
  // The launcher works only with the Platform of its own release, whichever Jupiter there is.
  const platform = kept.find(({ holds }) => holds.includes('engineApi'))?.release?.version;
  const coordinateOf = (artifact: string): string =>
    `${artifact}:${(artifact.startsWith(PLATFORM_GROUP) && platform) || versionOf(artifact, versions)}`;
  // Taken without its dependencies, which are an old TestNG and an old Platform.
  const alone = artifacts.delete(JUNIT_PARTS.testngEngine.artifact) ? [JUNIT_PARTS.testngEngine.artifact] : [];
  const paths = [
    ...(await resolveDependencies(request, [...artifacts].sort().map(coordinateOf))),
    ...(await resolveDependencies(request, alone.map(coordinateOf))).slice(0, 1),
  ];
  const jars = kept.map(({ jar }) => jar);
  for (const { jar, holds } of await factsOfAll(
    await openEntries(paths.map((path) => ({ path, holdsTests: false }))),
  )) {
    if (holds.length === 0 || holds.some((part) => !held.has(part))) jars.push(jar);
    for (const part of holds) held.add(part);
  }
  return jars;
}

function neededParts(
  used: Set<JUnitPart>,
  held: Set<JUnitPart>,
  purpose: Build['purpose'],
  runsTestNg: boolean,
): JUnitPart[] {
  const needed = new Set(used);
  if (purpose !== 'main' && purpose !== 'bench') {
    // Tests may inherit all their annotations from a library, which then shows which JUnit they are for.
    const mayInherit = !used.has('jupiterApi') && !used.has('junit4');
    const hasJupiterTests = used.has('jupiterApi') || (mayInherit && held.has('jupiterApi'));
    const hasOldTests = used.has('junit4') || (mayInherit && held.has('junit4'));
    const hasTestNgTests = runsTestNg && used.has('testng');
    // Any engine, such as Spock's or Cucumber's, brings the engines' API and no launcher.
    const usesPlatform = hasJupiterTests || hasTestNgTests || held.has('engineApi');
    if (hasJupiterTests) needed.add('jupiterEngine');
    if (hasTestNgTests) needed.add('testngEngine');
    if (usesPlatform) needed.add('launcher').add('engineApi').add('commons');
    if (hasOldTests) needed.add('junit4');
    if (purpose === 'console' && (usesPlatform || hasOldTests)) needed.add('console').add('launcher');
    if (purpose === 'console' && hasOldTests) needed.add('vintageEngine');
  }
  if (needed.has('junit4')) needed.add('hamcrestCore');
  if (needed.has('hamcrest') && !held.has('hamcrest')) needed.delete('hamcrestCore');
  return [...needed];
}

function familyOf(version: string): Family {
  return /^[34]\./.test(version) ? 'junit4' : 'jupiter';
}

function parseVersion(text: string): { family: Family; version: string } {
  if (!/^[4-9]\.\d+(\.\d+)?(-[\w.-]+)?$/.test(text)) {
    throw new UserError(`--junit-version ${text} is not a version of JUnit`, 'write it like 5.14.0 or 4.13.2');
  }
  const family = familyOf(text);
  return { family, version: family === 'jupiter' && /^\d+\.\d+$/.test(text) ? `${text}.0` : text };
}

function artifactOf(title: string): string {
  return title === 'JUnit' ? JUNIT_PARTS.junit4.artifact : `org.junit.${title.split('-')[1]}:${title}`;
}

function versionOf(artifact: string, versions: typeof DEFAULT_VERSIONS): string {
  const part = (['junit4', 'hamcrest', 'hamcrestCore', 'testng', 'testngEngine'] as const).find(
    (name) => JUNIT_PARTS[name].artifact === artifact,
  );
  if (part !== undefined) return versions[part];
  // The Platform of JUnit 5.x is 1.x; from JUnit 6 they are the same.
  return artifact.startsWith(PLATFORM_GROUP) ? versions.jupiter.replace(/^5\./, '1.') : versions.jupiter;
}
