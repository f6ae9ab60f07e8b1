// Puts JaCoCo's probes into the measured classes, before any other change to them, so that they match the build's own.
import { hashValue } from '../../core/hash.js';
import { cachedJar, readJar, type Jar } from '../../build/jar.js';
import type { Build } from '../../build/request.js';
import type { ClassPatterns } from './options.js';
import type { ZipEntries } from '../../build/zip-writer.js';
import { chooseClasses, namesIn, type Origins } from './choose-classes.js';
import { jacocoAgent, jacocoKey, runJacoco } from './jacoco.js';

/** `jars` has each of the given ones or its replacement, and then JaCoCo's agent. */
export async function instrument(
  build: Build,
  given: Jar[],
  origins: Origins,
  request: ClassPatterns,
): Promise<{ jars: Jar[]; classes: ZipEntries }> {
  const classes = await chooseClasses(given, origins, request);
  if (classes.size === 0) return { jars: given, classes };
  const jars: Jar[] = [];
  let isAnnounced = false;
  const announce = (): void => {
    if (!isAnnounced) build.onProgress('adding coverage probes');
    isAnnounced = true;
  };
  for (const jar of given) jars.push(await withProbes(build, jar, classes, announce));
  return { jars: [...jars, ...(await jacocoAgent(build))], classes };
}

/** Every copy of a class gets them: Gradle may have a module on the class path both as a folder and as a jar. */
async function withProbes(build: Build, jar: Jar, measured: ZipEntries, announce: () => void): Promise<Jar> {
  if (!(await namesIn(jar)).some((name) => measured.has(name))) return jar;
  const { classes, resources } = await readJar(jar);
  const selected = [...classes].filter(([path, bytes]) => measured.get(path)?.equals(bytes));
  return cachedJar(hashValue([jacocoKey(), jar.key, selected.map(([path]) => path)]), jar, async () => {
    announce();
    for (const [, path, bytes] of await runJacoco(build, 'Instrument', selected)) {
      if (bytes !== undefined) classes.set(String(path), bytes);
    }
    return new Map([...classes, ...resources]);
  });
}
