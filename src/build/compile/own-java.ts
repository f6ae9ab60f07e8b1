// Compiles the Java that artrun ships as source, since it is built against libraries that only a run has.
import { hashFile, hashValue } from '../../core/hash.js';
import { packageFile } from '../../core/package-root.js';
import { filesOf } from './incremental-javac.js';
import { ownOptions, runJavac } from './javac.js';
import { listFiles } from '../files.js';
import { readSource } from './sources.js';
import { cachedJar, type Jar } from '../jar.js';
import type { JavaRequest } from '../request.js';
import { findJdk } from '../tools/jdk.js';

/** `folder` is under src/java. */
function sourcesIn(folder: string): string[] {
  return [...listFiles(packageFile('src', 'java', folder)).values()];
}

/** Stands for the folder's sources. */
export function keyOfOwnJava(folder: string): string {
  return hashValue(sourcesIn(folder).map(hashFile));
}

export function compileOwnJava(build: JavaRequest, folder: string, label: string, classPath: Jar[]): Promise<Jar> {
  const paths = sourcesIn(folder);
  const key = hashValue([paths.map(hashFile), classPath.map((jar) => jar.key)]);
  return cachedJar(key, { label, holdsTests: false }, async () => {
    const sources = await Promise.all(paths.map((path) => readSource(path, false)));
    const jdk = await findJdk();
    const setup = {
      jdk,
      options: ownOptions(jdk, 8),
      classPath: classPath.map(({ path }) => path),
      hasProcessors: false,
    };
    return filesOf((await runJavac(build, setup, sources, new Map())).values());
  });
}
