// Fetches libraries with their dependencies through mvn, so that the user's mirrors and credentials apply.
import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { readCached, writeCached } from '../../core/cache.js';
import { UserError } from '../../core/errors.js';
import { hashFile, hashValue } from '../../core/hash.js';
import { isFile, withScratchFolder } from '../files.js';
import { BUILD_CLASSPATH, mavenErrors, readClassPathFile, runMaven } from '../tools/maven.js';
import type { ToolRequest } from '../request.js';
import { findJdk } from '../tools/jdk.js';
import { findMaven } from '../tools/tools.js';

/** Maven itself asks its repositories about snapshots and ranges once a day. */
const MOVING_VERSION_MS = 24 * 3_600_000;
const MAX_AAR_ROUNDS = 20;
/** Google publishes these groups in a repository of its own. */
const GOOGLES_GROUPS = /^(androidx|com\.android|com\.google\.android)(\.|$)/;
const GOOGLES_REPOSITORY = { id: 'google', url: 'https://maven.google.com' };

interface Coordinate {
  groupId: string;
  artifactId: string;
  version: string;
  classifier?: string;
  type?: string;
}

type Repository = typeof GOOGLES_REPOSITORY;

interface Resolution {
  paths: string[];
  /** The files whose change makes it stale. */
  stamps: [path: string, stamp: string][];
  expiresAt?: number;
}

/** The jars and AARs, in class path order. */
export async function resolveDependencies(request: ToolRequest, texts: string[]): Promise<string[]> {
  if (texts.length === 0) return [];
  const coordinates = texts.map(parseCoordinate);
  const settings = [contentOf(join(homedir(), '.m2', 'settings.xml')), process.env.MAVEN_OPTS, process.env.MAVEN_ARGS];
  const key = hashValue([coordinates, settings]);
  const memo = readCached('resolutions', key);
  if (memo !== undefined) {
    const { paths, stamps, expiresAt = Infinity } = JSON.parse(memo.toString()) as Resolution;
    if (Date.now() < expiresAt && stamps.every(([path, stamp]) => contentOf(path) === stamp)) return paths;
  }
  const names = coordinates.map(({ artifactId, version }) => `${artifactId} ${version}`).join(', ');
  // Maven needs a JDK, so one who has neither hears of that first.
  await findJdk();
  const mvn = findMaven(`to fetch ${names}`);
  request.onProgress(`fetching ${names}`);
  const resolve = (repositories: Repository[]): Promise<string[]> =>
    withScratchFolder((folder) => resolveIn(folder, request, mvn, coordinates, repositories));
  // A POM's repositories come before Central, and so Google's is named only once the user's own have failed.
  const paths = await resolve([]).catch((error: unknown) => {
    if (!(error instanceof UserError && coordinates.some(({ groupId }) => GOOGLES_GROUPS.test(groupId)))) throw error;
    return resolve([GOOGLES_REPOSITORY]);
  });
  writeCached('resolutions', key, JSON.stringify(remember(coordinates, paths)));
  return paths;
}

/** Not a time, which a CI job's restored caches do not keep. */
function contentOf(path: string): string {
  return isFile(path) ? hashFile(path) : 'missing';
}

function parseCoordinate(text: string): Coordinate {
  const match = /^([\w.-]+):([\w.-]+):([\w.+\-[\](), ]+)(?::([\w.-]+))?(?:@([\w-]+))?$/.exec(text.trim());
  const [, groupId, artifactId, version, classifier, type] = match ?? [];
  if (groupId === undefined || artifactId === undefined || version === undefined) {
    throw new UserError(
      `--dependency ${text} is not group:artifact:version`,
      'write it like org.assertj:assertj-core:3.27.3; :classifier and @aar may follow',
    );
  }
  return { groupId, artifactId, version, classifier, type };
}

function remember(coordinates: Coordinate[], paths: string[]): Resolution {
  const isMoving =
    coordinates.some(({ version }) => /^[[(]|^(LATEST|RELEASE)$/.test(version)) ||
    paths.some((path) => dirname(path).endsWith('-SNAPSHOT'));
  // `mvn install` rewrites the POM of a snapshot, and the list of an artifact's versions.
  const neighbours = (path: string): string[] => {
    const [versionFolder, artifactFolder] = [dirname(path), dirname(dirname(path))];
    const pom = `${basename(artifactFolder)}-${basename(versionFolder)}.pom`;
    return [join(versionFolder, pom), join(artifactFolder, 'maven-metadata-local.xml')];
  };
  const watched = isMoving ? [...paths, ...paths.flatMap(neighbours)] : paths;
  return {
    paths,
    stamps: watched.map((path) => [path, contentOf(path)]),
    expiresAt: isMoving ? Date.now() + MOVING_VERSION_MS : undefined,
  };
}

/** Unlike Gradle, Maven does not learn from a library's POM that it is an AAR, so a missing jar is tried as one. */
async function resolveIn(
  folder: string,
  request: ToolRequest,
  mvn: string,
  wanted: Coordinate[],
  repositories: Repository[],
): Promise<string[]> {
  const [pom, list] = [join(folder, 'pom.xml'), join(folder, 'classpath.txt')];
  const aars: Coordinate[] = [];
  let firstErrors: string | undefined;
  for (let round = 0; round < MAX_AAR_ROUNDS; round++) {
    writeFileSync(pom, pomOf(wanted, aars, repositories));
    const args = ['-f', pom, BUILD_CLASSPATH, `-Dmdep.outputFile=${list}`, '-DincludeScope=runtime'];
    if (request.isOffline) args.push('--offline');
    const { ok, output } = await runMaven(request, mvn, args, folder);
    if (ok) return readClassPathFile(list);
    firstErrors ??= mavenErrors(output);
    const untried = missingJars(output).filter((jar) => !aars.some((aar) => isSameLibrary(aar, jar)));
    // With no POM either, the library is not there in any form.
    if (untried.length === 0 || output.includes('The POM for')) break;
    aars.push(...untried.map((jar) => ({ ...jar, type: 'aar' })));
  }
  throw new UserError(
    `Maven could not fetch the libraries:\n${firstErrors}`,
    'check the names and versions; repositories, mirrors and proxies are set in ~/.m2/settings.xml',
  );
}

function missingJars(output: string): Coordinate[] {
  const complaints = output.match(/Could not resolve dependencies for project[^]*/)?.[0] ?? '';
  const names = new Set(complaints.match(/[\w.-]+:[\w.-]+:jar:[\w.+-]*\w/g));
  return [...names].map((name) => parseCoordinate(name.replace(':jar:', ':')));
}

function isSameLibrary(a: Coordinate, b: Coordinate): boolean {
  return a.groupId === b.groupId && a.artifactId === b.artifactId;
}

function pomOf(wanted: Coordinate[], aars: Coordinate[], repositories: Repository[]): string {
  const elements = (fields: object): string =>
    Object.entries(fields)
      .map(([name, value]) => (value === undefined ? '' : `<${name}>${String(value)}</${name}>`))
      .join('');
  const exclusions = aars.map(({ groupId, artifactId }) => elements({ exclusion: elements({ groupId, artifactId }) }));
  const inOrder = new Set([...wanted.map((one) => aars.find((aar) => isSameLibrary(aar, one)) ?? one), ...aars]);
  const dependencies = [...inOrder].map((one) =>
    elements({ dependency: elements({ ...one, exclusions: exclusions.join('') }) }),
  );
  const project = { modelVersion: '4.0.0', groupId: 'artrun', artifactId: 'inputs', version: '1', packaging: 'pom' };
  const sources = repositories.map((one) => elements({ repository: elements(one) })).join('');
  return elements({ project: elements({ ...project, repositories: sources, dependencies: dependencies.join('\n') }) });
}
