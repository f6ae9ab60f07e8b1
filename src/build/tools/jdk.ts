// Finds the JDK, as a rule without starting it.
import { readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import which from 'which';
import { UserError } from '../../core/errors.js';
import { isFile } from '../files.js';
import { runTool } from './run-tool.js';

export interface Jdk {
  home: string;
  java: string;
  javac: string;
  /** Such as `17.0.15`. */
  version: string;
  /** Such as 17. */
  major: number;
}

const HOW_TO_GET =
  'install JDK 17 or later (apt install default-jdk-headless, brew install openjdk, ' +
  'winget install EclipseAdoptium.Temurin.21.JDK), or set JAVA_HOME to one';

const jdksByStub = new Map<string, Jdk | undefined>();

export async function findJdk(): Promise<Jdk> {
  const { JAVA_HOME } = process.env;
  const jdk =
    (JAVA_HOME ? (jdkAt(resolve(JAVA_HOME)) ?? (await jdkOfJavac(resolve(JAVA_HOME, 'bin')))) : undefined) ??
    (await jdkOfJavac()) ??
    studioJdks()
      .map((home) => jdkAt(home))
      .find((found) => found !== undefined);
  if (jdk !== undefined) return jdk;
  throw new UserError(JAVA_HOME ? `no JDK in JAVA_HOME (${JAVA_HOME}) or on the PATH` : 'no JDK found', HOW_TO_GET);
}

/** The variables under which a launcher script starts this JDK. */
export function javaEnvironment({ home, java }: Jdk): Record<string, string> {
  const { LC_ALL, LC_CTYPE, LANG, PATH = '' } = process.env;
  // On Linux the JVM decodes file names by the locale, and in a container's default one cannot open any beyond ASCII.
  const needsLocale = process.platform === 'linux' && !/utf-?8/i.test(LC_ALL || LC_CTYPE || LANG || '');
  // Windows has several spellings of PATH, but there the scripts heed JAVA_HOME.
  const needsPath = process.platform !== 'win32' && !isOnPath(java);
  return {
    JAVA_HOME: home,
    ...(needsPath && { PATH: dirname(java) + delimiter + PATH }),
    ...(needsLocale && { LC_ALL: 'C.UTF-8' }),
  };
}

function isOnPath(java: string): boolean {
  const found = which.sync('java', { nothrow: true });
  return found !== null && realpathSync(found) === realpathSync(java);
}

function jdkAt(home: string, knownVersion?: string): Jdk | undefined {
  const suffix = process.platform === 'win32' ? '.exe' : '';
  const [java, javac] = [join(home, 'bin', `java${suffix}`), join(home, 'bin', `javac${suffix}`)];
  const release = join(home, 'release');
  const version = isFile(release) ? /^JAVA_VERSION="(.+)"/m.exec(readFileSync(release, 'utf8'))?.[1] : knownVersion;
  if (version === undefined || !isFile(javac) || !isFile(java)) return undefined;
  return { home, java, javac, version, major: parseInt(version.replace(/^1\./, '')) };
}

/** It looks on the PATH, unless given a folder. Some JDKs, such as conda's, have no `release` file and must be asked. */
async function jdkOfJavac(path?: string): Promise<Jdk | undefined> {
  const javac = which.sync('javac', { nothrow: true, path });
  if (javac === null) return undefined;
  const linked = jdkAt(dirname(dirname(realpathSync(javac))));
  if (linked !== undefined) return linked;
  if (!jdksByStub.has(javac)) jdksByStub.set(javac, await jdkBehind(javac));
  return jdksByStub.get(javac);
}

/** macOS and version managers put a stub on the PATH, which must be asked where the JDK lives. */
async function jdkBehind(stub: string): Promise<Jdk | undefined> {
  if (process.platform === 'darwin' && stub === '/usr/bin/javac') {
    const { ok, output } = await runTool({}, '/usr/libexec/java_home', []);
    return ok ? jdkAt(output) : undefined;
  }
  const { output } = await runTool({}, stub, ['-J-XshowSettings:properties', '-version']);
  const home = /java\.home = (.+)/.exec(output)?.[1];
  if (home === undefined) return undefined;
  return jdkAt(basename(home) === 'jre' ? dirname(home) : home, /java\.version = (.+)/.exec(output)?.[1]);
}

function studioJdks(): string[] {
  if (process.platform === 'darwin') return ['/Applications/Android Studio.app/Contents/jbr/Contents/Home'];
  if (process.platform === 'win32') return [join(process.env.ProgramFiles ?? '', 'Android', 'Android Studio', 'jbr')];
  return ['/opt/android-studio/jbr', join(homedir(), 'android-studio', 'jbr')];
}
