// What `artrun init` can tell of a project without building it.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { literalPattern } from '../../core/literal-pattern.js';
import { simpleName } from '../../core/test-id.js';
import { decodeText } from '../../core/text.js';
import { buildToolOf } from '../../inputs/folder-build.js';
import { CLASSES, CUSTOM_FILTER, KEY_STORE, PACKAGES } from '../../plan/android/signs.js';

const TEST_MODULE = /\b(com|plugins)\.android\.test\b/;
const INSTRUMENTATION_SIGN = new RegExp(
  [...CLASSES, CUSTOM_FILTER]
    .map((name) => `\\b${simpleName(name)}\\b`)
    .concat([...PACKAGES, KEY_STORE.classes, KEY_STORE.provider].map(literalPattern))
    .concat('\\bInstrumentationRegistry\\.get(?!Arguments)')
    .join('|'),
);
const INSTRUMENT_OFFER =
  'no test seems to need a Context or a screen, so all run directly; --instrument runs them in the app, as connectedCheck does';

export interface Project {
  tool?: 'gradle' | 'maven';
  /** Keys of artrun.config.json. A build needs none, since it says itself which modules it has. */
  inputs: Partial<Record<'src' | 'classpath', string[]>> & { instrument?: true };
  /** The text of its build files. */
  buildScripts: string;
  notes: string[];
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
  if (deviceTests.length === 0 && !TEST_MODULE.test(buildScripts)) return { tool, inputs: {}, buildScripts, notes };
  // Tests for the host have Robolectric's Context. The app's own code counts, since it may ask for the key store.
  const sources = globSync('**/src/*/**/*.{java,kt}', {
    cwd,
    ignore: [...search.ignore, '**/src/{test,androidUnitTest,androidHostTest}*'],
  });
  const needy = sources.sort().find((path) => INSTRUMENTATION_SIGN.test(readFileSync(join(cwd, path), 'utf8')));
  if (needy === undefined) return { tool, inputs: {}, buildScripts, notes: [...notes, INSTRUMENT_OFFER] };
  const note = `${needy} needs Instrumentation, so the config turns "instrument" on: a run installs the APKs, and uses the module's own runner`;
  return { tool, inputs: { instrument: true }, buildScripts, notes: [...notes, note] };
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
