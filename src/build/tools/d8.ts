// Chooses the D8 that makes DEX: the SDK's, or else one that Maven fetches.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { UserError } from '../../core/errors.js';
import { hashFile } from '../../core/hash.js';
import { resolveDependencies } from '../class-path/maven-resolver.js';
import { isFile } from '../files.js';
import type { Build, ToolRequest } from '../request.js';
import { findJdk } from './jdk.js';
import { findSdk } from './sdk.js';

export const FETCHED_D8_VERSION = '9.5.29';
export const FETCHED_D8 = `com.android.tools:r8:${FETCHED_D8_VERSION}`;
export const D8_MAIN = 'com.android.tools.r8.D8';
const FETCHED_D8_JAVA = 11;

export interface D8 {
  /** What starts it as a process. */
  command: [string, ...string[]];
  /** The jar that it runs from, if that can be told. */
  jar: string | undefined;
  /** Stands for its version. */
  identity: unknown;
  /** The newest Java whose class files it reads. */
  newestJava: number;
}

/** Not the SDK's, which may be older than the R8 that wrote a mapping. */
export async function findR8Jar(request: ToolRequest): Promise<string> {
  // It has no dependencies, so asking Maven would cost seconds and tell nothing more.
  const usual = join(
    homedir(),
    '.m2/repository/com/android/tools/r8',
    FETCHED_D8_VERSION,
    `r8-${FETCHED_D8_VERSION}.jar`,
  );
  const [jar = ''] = isFile(usual) ? [usual] : await resolveDependencies(request, [FETCHED_D8]);
  return jar;
}

export async function findD8(request: Build): Promise<D8> {
  const { buildTools } = findSdk();
  if (buildTools !== undefined) {
    const { version, d8, d8Jar } = buildTools;
    const identity = [version, hashFile(d8), d8Jar && hashFile(d8Jar)];
    return { command: [d8], jar: d8Jar, identity, newestJava: parseInt(version) >= 35 ? 21 : 17 };
  }
  const { java, major, home } = await findJdk();
  if (major < FETCHED_D8_JAVA) {
    throw new UserError(
      `d8 needs JDK ${FETCHED_D8_JAVA} or later, and the one in ${home} is ${major}`,
      'set JAVA_HOME to a newer one',
    );
  }
  const jar = await findR8Jar(request);
  return { command: [java, '-cp', jar, D8_MAIN], jar, identity: FETCHED_D8, newestJava: 25 };
}
