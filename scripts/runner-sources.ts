// What the scripts that build and check the runner share.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { execa } from 'execa';
import { globSync } from 'tinyglobby';
import { packageFile } from '../src/core/package-root.js';
import { JUNIT_4, junit5, mavenJars, type Files } from './support/toolchain.js';

export const RUNNER_JAR = packageFile('src', 'java', 'runner', 'artrun-runner.jar');
export const API_GUARDIAN_JAR = packageFile('src', 'java', 'runner', 'api-guardian.jar');
export const API_GUARDIAN_SOURCE = packageFile('src', 'java', 'runner', 'api-guardian', 'API.java');
export const PROBE_JAR = packageFile('src', 'java', 'runner', 'artrun-probe.jar');
export const RUNNER_HASHES = packageFile('src', 'java', 'runner', 'artrun-runner.json');

/** The runner's, and those of the probe that `doctor --deep` runs. */
export function runnerSources(): string[] {
  return globSync('{src,probe}/**/*.java', { cwd: packageFile('src', 'java', 'runner'), absolute: true }).sort();
}

/** What `artrun-runner.json` should say, given the sources and the jars as they are now. */
export function runnerHashes(): Files {
  const sha256 = (paths: string[]): string =>
    paths.reduce((hash, path) => hash.update(readFileSync(path)), createHash('sha256')).digest('hex');
  return {
    sources: sha256([...runnerSources(), API_GUARDIAN_SOURCE]),
    jar: sha256([RUNNER_JAR, API_GUARDIAN_JAR, PROBE_JAR]),
  };
}

/** Compiles the runner with every warning an error, and returns the jars that it was compiled against. */
export async function compileRunner(classes: string): Promise<string[]> {
  const junit = await mavenJars([...junit5(), JUNIT_4]);
  const options = ['--release', '8', '-g', '-encoding', 'UTF-8', '-proc:none', '-Xlint:all,-options', '-Werror'];
  await execa('javac', [...options, '-cp', junit.join(delimiter), '-d', classes, ...runnerSources()], {
    stdio: 'inherit',
  });
  return junit;
}
