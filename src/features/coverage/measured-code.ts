// The class files and sources that a run's coverage is about.
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { androidOutputOf, classFoldersOf, readClasses } from './apk-classes.js';
import { classFilter } from './class-filter.js';
import { sourcesOf, type CoverageData } from './coverage-data.js';
import { SourceIndex } from './source-index.js';
import { isFile, isFolder, labelOf } from '../../build/files.js';
import { UserError } from '../../core/errors.js';
import type { InspectedArchive } from '../../dex/archive.js';
import { readArchive } from '../../dex/read-archive.js';
import type { TestModule } from '../../run/feature.js';
import type { FeatureOptions } from '../options.js';
import { patternsOf } from './options.js';

type Code = Pick<TestModule, 'archives' | 'prebuilt' | 'sources'>;

/** Of an Android module, for the source set's name. */
const SOURCE_SET = /[\\/]src[\\/]([^\\/]+)/;

export async function measuredCode(
  modules: TestModule[],
  built: CoverageData['classes'],
  options: FeatureOptions,
  projectFolder: string,
): Promise<Omit<CoverageData, 'data'>> {
  const code: Code = {
    archives: modules.flatMap(({ archives }) => archives),
    prebuilt: modules.flatMap(({ prebuilt }) => prebuilt),
    sources: modules[0]?.sources ?? [],
  };
  const apks = await instrumentedAmong(code.archives.filter(({ path }) => code.prebuilt.includes(path)));
  if (apks.length > 0 && built.length > 0) {
    throw new UserError(
      `${apks[0]?.label} has JaCoCo's probes already, and the other inputs would get them too`,
      'measure one of the two at a time; --module picks modules',
    );
  }
  const outputs = apks.flatMap(({ path }) => androidOutputOf(path) ?? []);
  const classFolders = options.coverageClasses.length > 0 ? options.coverageClasses : outputs.flatMap(classFoldersOf);
  const isWanted = classFilter(patternsOf(options));
  const classes = apks.length > 0 ? (await readClasses(classFolders)).filter(([path]) => isWanted(path)) : built;
  if (classes.length === 0) throw nothingToMeasure(code, options, apks, classFolders);

  const missing = options.coverageSources.find((path) => !isFolder(path) && !isFile(path));
  if (missing) throw new UserError(`no file or folder ${labelOf(missing)} for --coverage-sources`, 'check the path');
  const hasOwnSources = options.apk.length + options.classpath.length === 0 && code.sources.length > 0;
  const searched = hasOwnSources ? [] : [...new Set([process.cwd(), projectFolder])];
  const likely = [
    ...code.sources,
    ...outputs.map(({ buildFolder }) => join(dirname(buildFolder), 'src')).filter(isFolder),
    ...searched.flatMap((folder) => foldersIn(folder, '**/src')),
  ];
  const variant = outputs[0]?.variant;
  const roots = [...options.coverageSources, ...(variant === undefined ? likely : sourceSetsOf(variant, likely))];
  return { classes, sources: sourcesOf(classes, new SourceIndex(roots)) };
}

async function instrumentedAmong(archives: InspectedArchive[]): Promise<InspectedArchive[]> {
  const found: InspectedArchive[] = [];
  for (const archive of archives) {
    const { dexFiles } = archive.content ?? (await readArchive(archive));
    if (dexFiles.some((dex) => dex.hasText('$jacocoInit'))) found.push(archive);
  }
  return found;
}

function foldersIn(cwd: string, pattern: string): string[] {
  const search = { cwd, onlyDirectories: true, expandDirectories: false, deep: 3 };
  const found = globSync(pattern, { ...search, ignore: ['**/{build,target,node_modules}/**'] });
  return found.sort().map((folder) => join(cwd, folder.replace(/\/$/, '')));
}

/** Flavours have classes of one name, so those of other variants are left out. */
function sourceSetsOf(variant: string, roots: string[]): string[] {
  const folders = roots.flatMap((root) => (/[\\/]src$/.test(root) ? foldersIn(root, '*') : root));
  const isOfVariant = (path: string): boolean => {
    const name = SOURCE_SET.exec(path.slice(path.lastIndexOf('src') - 1))?.[1]?.toLowerCase() ?? 'main';
    return name.endsWith('main') || variant.toLowerCase().includes(name);
  };
  return folders.filter(isOfVariant);
}

function nothingToMeasure(code: Code, options: FeatureOptions, apks: InspectedArchive[], folders: string[]): UserError {
  const [apk] = apks;
  if (apk && folders.length === 0) {
    return new UserError(
      `coverage needs the class files that ${apk.label} was built from`,
      "leave the APK in Gradle's build folder, or name them with --coverage-classes",
    );
  }
  if (!apk && code.archives.every(({ path }) => code.prebuilt.includes(path))) {
    return new UserError(
      `${code.archives[0]?.label} has no coverage probes, and JaCoCo cannot add them to DEX`,
      'set enableAndroidTestCoverage = true in its build type, or let artrun build it with --gradle',
    );
  }
  const hasPatterns = options.coverageInclude.length + options.coverageExclude.length > 0;
  return new UserError(
    hasPatterns
      ? '--coverage-include and --coverage-exclude leave no class to measure'
      : 'there is no class to measure: the inputs hold only tests and libraries',
    "name classes as in --coverage-include 'com.example.*', which reaches into jars too",
  );
}
