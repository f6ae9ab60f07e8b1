// What the scripts that build and check the harness of `artrun bench` share.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { execa } from 'execa';
import { globSync } from 'tinyglobby';
import { harnessJar } from '../src/bench/harness.js';
import { DEFAULT_JMH } from '../src/build/jmh/jmh-core.js';
import { packageFile } from '../src/core/package-root.js';
import { mavenJars, type Files } from './support/toolchain.js';

export const HARNESS_HASHES = packageFile('src', 'java', 'bench', 'artrun-bench.json');

function harnessSources(): string[] {
  return globSync('**/*.java', { cwd: packageFile('src', 'java', 'bench', 'harness'), absolute: true }).sort();
}

/** What `artrun-bench.json` should say, given the sources and the jar as they are now. */
export function harnessHashes(): Files {
  const sha256 = (paths: string[]): string =>
    paths.reduce((hash, path) => hash.update(readFileSync(path)), createHash('sha256')).digest('hex');
  return { sources: sha256(harnessSources()), jar: sha256([harnessJar()]) };
}

/** With every warning an error. */
export async function compileHarness(classes: string): Promise<void> {
  const jmh = (await mavenJars([DEFAULT_JMH])).join(delimiter);
  const options = ['--release', '8', '-g', '-encoding', 'UTF-8', '-proc:none', '-Xlint:all,-options', '-Werror'];
  await execa('javac', [...options, '-cp', jmh, '-d', classes, ...harnessSources()], { stdio: 'inherit' });
}
