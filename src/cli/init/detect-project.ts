// What `artrun init` can tell of a project without building it.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { decodeText } from '../../core/text.js';
import { buildToolOf } from '../../inputs/folder-build.js';

export interface Project {
  tool?: 'gradle' | 'maven';
  /** Keys of artrun.config.json. A build needs none, since it says itself which modules it has. */
  inputs: Partial<Record<'src' | 'classpath', string[]>>;
  /** The text of its build files. */
  buildScripts: string;
  notes: string[];
  /** Whether a module has a folder of device tests. */
  isAndroid?: boolean;
}

export function detectProject(cwd: string): Project {
  const tool = buildToolOf(cwd);
  if (tool === undefined) return plainProject(cwd);
  const search = { cwd, deep: 7, ignore: ['**/{build,target,node_modules,buildSrc,build-logic}'] };
  const scripts = tool === 'maven' ? ['pom.xml'] : globSync('**/build.gradle{,.kts}', search);
  const buildScripts = scripts.map((script) => decodeText(readFileSync(join(cwd, script)))).join('\n');
  const deviceTests = globSync('**/src/android{,Instrumented,Device}Test', { ...search, onlyDirectories: true });
  const hasFlavours = buildScripts.includes('productFlavors');
  const notes = hasFlavours ? ['the build has flavours: add a "variant" such as "freeDebug" to the config'] : [];
  return { tool, inputs: {}, buildScripts, notes, isAndroid: deviceTests.length > 0 };
}

function plainProject(folder: string): Project {
  const holdsSources = (path: string): boolean =>
    globSync(`${path}/**/*.{java,kt}`, { cwd: folder, ignore: ['**/node_modules'], followSymbolicLinks: false })
      .length > 0;
  const standard = ['main', 'test'].flatMap((set) =>
    ['java', 'kotlin', 'resources'].map((kind) => `src/${set}/${kind}`),
  );
  const src = standard.some(holdsSources)
    ? standard.filter((path) => existsSync(join(folder, path)))
    : ['src', 'test', 'tests'].filter(holdsSources);
  if (src.length === 0 && holdsSources('.')) src.push('.');
  if (src.length === 0) {
    const note = 'found no Gradle build, pom.xml or sources: add an input such as "apk" or "src" to the config';
    return { inputs: {}, buildScripts: '', notes: [note] };
  }
  const classpath = globSync('{lib,libs}/*.{jar,aar}', { cwd: folder }).sort();
  const hasKotlin =
    globSync(
      src.map((path) => `${path}/**/*.kt`),
      { cwd: folder },
    ).length > 0;
  const notes = hasKotlin ? ['Kotlin sources need kotlinc on the PATH'] : [];
  return { inputs: { src, ...(classpath.length > 0 && { classpath }) }, buildScripts: '', notes };
}
