// Works out from a project's files what artrun should build.
import { existsSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { globSync } from 'tinyglobby';
import { decodeText } from '../../core/text.js';
import { hasDeviceTests, isAndroidModule } from './android-module.js';

export interface Project {
  /** Keys of artrun.config.json. */
  inputs: Partial<Record<'gradle' | 'maven' | 'src' | 'classpath', string[]>>;
  /** The text of its build files. */
  buildScripts: string;
  notes: string[];
  /** Whether the input is an Android module. */
  isAndroid?: boolean;
}

const MAX_MODULE_DEPTH = 5;
const NOT_MODULES = ['**/{build,target,src,node_modules,buildSrc,build-logic}'];

export function detectProject(folder: string): Project {
  const isGradle = globSync('{settings,build}.gradle{,.kts}', { cwd: folder }).length > 0;
  if (isGradle) return gradleProject(folder);
  const pom = join(folder, 'pom.xml');
  if (existsSync(pom)) return { inputs: { maven: ['.'] }, buildScripts: decodeText(readFileSync(pom)), notes: [] };
  return plainProject(folder);
}

function gradleProject(folder: string): Project {
  const scripts = globSync('**/build.gradle{,.kts}', { cwd: folder, deep: MAX_MODULE_DEPTH, ignore: NOT_MODULES });
  const modules = [...new Set(scripts.map((script) => posix.dirname(script)))].sort();
  const having = (path: string) => (module: string) => existsSync(join(folder, module, path));
  const android = modules.filter((module) => isAndroidModule(join(folder, module)));
  const tested = android.filter((module) => hasDeviceTests(join(folder, module)));
  const jvm = modules.filter((module) => !android.includes(module)).filter(having('src/test'));

  // Two test APKs on one class path would shadow each other's libraries, so one Android module is chosen.
  const candidates = tested.length > 0 || jvm.length > 0 ? tested : android;
  const app = candidates.includes('app') ? 'app' : candidates[0];
  const chosen = app !== undefined ? [app] : jvm.length > 0 ? jvm : ['.'];
  const others = [...tested, ...jvm].filter((module) => !chosen.includes(module));
  const buildScripts = scripts
    .filter((script) => chosen.includes(posix.dirname(script)))
    .map((script) => decodeText(readFileSync(join(folder, script))))
    .join('\n');
  const notes = [
    others.length > 0 && `these modules have tests too, and --gradle runs one: ${others.join(', ')}`,
    tested.length + jvm.length === 0 &&
      'no module has tests yet: they go in src/androidTest, or src/test in a JVM module',
    buildScripts.includes('productFlavors') &&
      `${chosen[0]} has flavours: add a "variant" such as "freeDebug" to the config`,
  ];
  const isAndroid = app !== undefined;
  return { inputs: { gradle: chosen }, buildScripts, notes: notes.filter((note) => note !== false), isAndroid };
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
