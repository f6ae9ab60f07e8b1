// Finds JMH on a class path, and adds it for code that needs it and lacks it.
import { withZip } from '../../core/zip.js';
import { isUsers, readJar, type Jar } from '../jar.js';
import type { SourceTree } from '../compile/sources.js';
import type { Build } from '../request.js';
import { fetchJars } from '../shims/rewrite.js';

export const DEFAULT_JMH = 'org.openjdk.jmh:jmh-core:1.37';
export const JMH_ANNOTATIONS = 'Lorg/openjdk/jmh/annotations/';

/** The text of this entry in each of the jars that have it. */
export async function entriesNamed(name: string, jars: Jar[]): Promise<string[]> {
  const texts: string[] = [];
  for (const { path, label } of jars.filter(({ path }) => !path.endsWith('.dex'))) {
    const content = await withZip(path, label, (zip) => (zip.has(name) ? zip.read(name) : undefined));
    if (content !== undefined) texts.push(content.toString());
  }
  return texts;
}

/** Undefined if JMH is not there. */
export async function jmhVersionIn(jars: Jar[]): Promise<string | undefined> {
  const [properties = ''] = await entriesNamed('jmh.properties', jars);
  return /^jmh\.version=(\S+)/m.exec(properties)?.[1];
}

export async function withJmhCore(build: Build, jars: Jar[], tree: SourceTree): Promise<Jar[]> {
  if ((await jmhVersionIn(jars)) !== undefined) return jars;
  const isInSources = [...tree.java, ...tree.kotlin].some(({ text }) => text.includes('org.openjdk.jmh'));
  return isInSources || (await usesJmh(jars)) ? [...jars, ...(await fetchJars(build, DEFAULT_JMH))] : jars;
}

async function usesJmh(jars: Jar[]): Promise<boolean> {
  for (const jar of jars.filter((each) => isUsers(each) && !each.path.endsWith('.dex'))) {
    const { classes } = await readJar(jar);
    if ([...classes.values()].some((bytes) => bytes.includes(JMH_ANNOTATIONS))) return true;
  }
  return false;
}
