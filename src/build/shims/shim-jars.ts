// The classes that artrun adds to the class path for the test libraries that it has redirected to them.
import { UserError } from '../../core/errors.js';
import { CompileError } from '../compile/javac.js';
import type { Jar } from '../jar.js';
import type { Build } from '../request.js';
import { compileOwnJava } from '../compile/own-java.js';
import { fetchJars } from './rewrite.js';
import type { Part } from './rules.js';

interface Recipe {
  fetches?: string;
  /** It has no folder in src/java/shims. */
  isOnlyFetched?: boolean;
  /** The library whose plugin it is. It is compiled against the project's own version of that. */
  plugsInto?: string;
}

/** In the order in which they build on one another. */
const RECIPES: Record<Part, Recipe> = {
  backports: {},
  'annotated-types': {},
  beans: { fetches: 'me.champeau.openbeans:openbeans:1.0.2', isOnlyFetched: true },
  // What byte-buddy-android and dexmaker make DEX with on a device.
  dex: { fetches: 'com.jakewharton.android.repackaged:dalvik-dx:9.0.0_r3' },
  groovy: { plugsInto: 'Groovy' },
  scanning: {},
  'class-graph': { plugsInto: 'ClassGraph' },
  'stack-walker': {},
  hooks: {},
  mockito: { plugsInto: 'Mockito' },
  mockk: { plugsInto: 'MockK' },
};

/** `libraries` are the class path's jars but for the project's own. */
export async function shimJars(build: Build, needed: Set<string>, libraries: Jar[]): Promise<Jar[]> {
  const added: Jar[] = [];
  for (const [part, { fetches, isOnlyFetched, plugsInto }] of Object.entries(RECIPES)) {
    if (!needed.has(part)) continue;
    const fetched = fetches === undefined ? [] : await fetchJars(build, fetches);
    const classPath = plugsInto === undefined ? fetched : [...added, ...libraries];
    try {
      if (!isOnlyFetched)
        added.push(await compileOwnJava(build, `shims/${part}`, `artrun's help (${part})`, classPath));
    } catch (error) {
      if (!(error instanceof CompileError) || plugsInto === undefined) throw error;
      const hint = "use one of the versions in artrun's docs/libraries.md";
      throw new UserError(`artrun's help does not fit this version of ${plugsInto}: ${error.message}`, hint);
    }
    added.push(...fetched);
  }
  return added;
}
