// Finds the tools that a build may need. Each finder throws an error that says how to get its tool.
import { readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import which from 'which';
import { UserError } from '../../core/errors.js';
import { isFile } from '../files.js';

export { findJdk, javaEnvironment, type Jdk } from './jdk.js';
export { findSdk, type Sdk } from './sdk.js';

export interface Kotlinc {
  kotlinc: string;
  /** The folder of its standard library, and its version, if it is laid out as JetBrains ships it. */
  lib: string | undefined;
  version: string | undefined;
}

/** The path of `mvn`. */
export function findMaven(neededFor = 'to fetch libraries'): string {
  const mvn = findProgram('mvn', [process.env.MAVEN_HOME, process.env.M2_HOME]);
  if (mvn !== undefined) return mvn;
  throw new UserError(
    `Maven is needed ${neededFor}, but there is no mvn on the PATH`,
    'install it (apt install maven, brew install maven, choco install maven), or pass jars with --classpath',
  );
}

export function findKotlinc(): Kotlinc {
  const kotlinc = findProgram('kotlinc', [process.env.KOTLIN_HOME]);
  if (kotlinc === undefined) {
    throw new UserError(
      'Kotlin sources need kotlinc, which is not on the PATH',
      'install it (sdk install kotlin, brew install kotlin, choco install kotlinc), or build with --gradle or --maven',
    );
  }
  const prefix = dirname(dirname(realpathSync(kotlinc)));
  const home = [prefix, join(prefix, 'libexec'), join(prefix, 'libexec', 'kotlin')].find((folder) =>
    isFile(join(folder, 'lib', 'kotlin-stdlib.jar')),
  );
  const stamp = home && join(home, 'build.txt');
  const version = stamp && isFile(stamp) ? readFileSync(stamp, 'utf8').split('-release')[0]?.trim() : undefined;
  return { kotlinc, lib: home && join(home, 'lib'), version };
}

export function findProgram(name: string, homes: (string | undefined)[]): string | undefined {
  const inHomes = homes.flatMap((home) => (home ? [join(home, 'bin', name)] : []));
  return [name, ...inHomes].map((command) => which.sync(command, { nothrow: true })).find((path) => path !== null);
}
