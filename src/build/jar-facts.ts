// What a build must know about a jar before dexing it, read once for each content.
import { cachedValue } from '../core/cache.js';
import { hashValue } from '../core/hash.js';
import { withZip, type Zip } from '../core/zip.js';
import { isIgnoredClass } from './class-file.js';
import { checkUnchanged, type Jar } from './jar.js';
import {
  allParts,
  isJUnitClass,
  JUNIT_PARTS,
  looksLikeTest,
  partsUsedBy,
  type JUnitPart,
} from './class-path/junit-parts.js';

/** Raise it when the facts of the same jar would differ. */
const REVISION = 3;

export interface JarFacts {
  format: 'classes' | 'dex' | 'aar';
  /** Those of an AAR. */
  innerJars: string[];
  holds: JUnitPart[];
  /** Judged only where the jar may hold tests. */
  uses: JUnitPart[];
  /** It holds JUnit's classes, or Hamcrest's, and no others. */
  isJUnit: boolean;
  /** From its manifest, if it is one of JUnit's artifacts. */
  release?: { title: string; version: string };
  hasProcessor: boolean;
  hasKotlinLibrary: boolean;
}

const NO_FACTS = { innerJars: [], holds: [], uses: [], isJUnit: false, hasProcessor: false, hasKotlinLibrary: false };

export async function factsOf(jar: Jar): Promise<JarFacts> {
  if (jar.path.endsWith('.dex')) return { ...NO_FACTS, format: 'dex' };
  const key = hashValue([REVISION, jar.key, jar.holdsTests, jar.folder === undefined]);
  return cachedValue('jar-facts', key, async () => {
    const facts = await withZip(jar.path, jar.label, (zip) => examine(zip, jar));
    checkUnchanged(jar);
    return facts;
  });
}

export async function factsOfAll(jars: Jar[]): Promise<(JarFacts & { jar: Jar })[]> {
  const all = [];
  for (const jar of jars) all.push({ ...(await factsOf(jar)), jar });
  return all;
}

async function examine(zip: Zip, jar: Jar): Promise<JarFacts> {
  const classes = zip.names.filter((name) => name.endsWith('.class') && !isIgnoredClass(name));
  const isApk = zip.has('AndroidManifest.xml') && zip.has('classes.dex');
  if (isApk || (classes.length === 0 && !jar.isCached)) {
    if (zip.has('classes.dex')) return { ...NO_FACTS, format: 'dex' };
    if (/\.aar$/i.test(jar.path) || (zip.has('AndroidManifest.xml') && zip.has('classes.jar'))) {
      const innerJars = zip.names.filter((name) => /^(classes|libs\/.+)\.jar$/.test(name)).sort();
      return { ...NO_FACTS, format: 'aar', innerJars };
    }
  }
  const holds = allParts().filter((part) => zip.has(JUNIT_PARTS[part].marker));
  // A folder of classes in JUnit's packages is somebody's work on JUnit, tests included.
  const isJUnit = jar.folder === undefined && classes.length > 0 && classes.every(isJUnitClass);
  const own = jar.folder === undefined ? classes.filter((name) => !isJUnitClass(name)) : classes;
  return {
    ...NO_FACTS,
    format: 'classes',
    holds,
    uses: jar.holdsTests ? await partsUsed(zip, own, jar.folder !== undefined) : [],
    isJUnit,
    release: await junitReleaseOf(zip),
    hasProcessor: zip.has('META-INF/services/javax.annotation.processing.Processor'),
    hasKotlinLibrary: zip.has('kotlin/Unit.class'),
  };
}

/** A library such as AssertJ refers to every JUnit and needs none, so a jar counts only if it has a test. */
async function partsUsed(zip: Zip, classes: string[], countsAnyway: boolean): Promise<JUnitPart[]> {
  const used = new Set<JUnitPart>();
  let counts = countsAnyway;
  for (const name of classes) {
    const code = (await zip.read(name)).toString('latin1');
    const parts = partsUsedBy(code);
    for (const part of parts) used.add(part);
    counts ||= parts.length > 0 && looksLikeTest(code);
  }
  return counts ? [...used] : [];
}

async function junitReleaseOf(zip: Zip): Promise<JarFacts['release']> {
  const manifest = zip.has('META-INF/MANIFEST.MF') ? (await zip.read('META-INF/MANIFEST.MF')).toString() : '';
  const title = /^Implementation-Title: (JUnit|junit-(?:platform|jupiter|vintage)-[\w-]+)\s*$/m.exec(manifest)?.[1];
  const version = /^Implementation-Version: (\d[\w.-]*)/m.exec(manifest)?.[1];
  return title === undefined || version === undefined ? undefined : { title, version };
}
