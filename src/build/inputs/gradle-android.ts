// The tasks and the output layout of the Android Gradle plugin.
import { readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { messageOf, UserError } from '../../core/errors.js';
import { isFile, isFolder, labelOf, listFiles } from '../files.js';
import type { BuildRequest, ClassPathEntry } from '../request.js';

const METADATA = 'output-metadata.json';

interface OutputMetadata {
  variantName?: string;
  elements: { outputFile: string; filters?: unknown[] }[];
}

/** Convention plugins hide the plugin's id, but an Android module still has a manifest or an `android` block. */
export function isAndroidModule(module: string): boolean {
  if (isFile(join(module, 'src', 'main', 'AndroidManifest.xml')) || isFolder(join(module, 'src', 'androidTest'))) {
    return true;
  }
  const mark = /^android\s*\{|^(?!\s*\/\/|.*apply[ (]*false).*\bandroid[.-]?(application|library)\b/im;
  return ['build.gradle', 'build.gradle.kts']
    .map((name) => join(module, name))
    .some((path) => isFile(path) && mark.test(readFileSync(path, 'utf8')));
}

export function androidTasks({ variant, purpose }: BuildRequest): string[] {
  if (!/^\w+$/.test(variant)) throw new UserError(`--variant ${variant} is not a name`, 'write it like freeDebug');
  const task = `assemble${variant.charAt(0).toUpperCase()}${variant.slice(1)}`;
  return purpose === 'main' ? [task] : [task, `${task}AndroidTest`];
}

/** The test APK, then the app's, which holds all that the two share. A library module has only the first. */
export function findApks({ variant, purpose }: BuildRequest, module: string): ClassPathEntry[] {
  const folder = join(module, 'build', 'outputs', 'apk');
  const listings = isFolder(folder) ? [...listFiles(folder)].filter(([name]) => basename(name) === METADATA) : [];
  const apksOf = (wanted: string): string[] =>
    listings.flatMap(([name, path]) => {
      const { variantName, elements } = readMetadata(path);
      // Version 4.1 of the plugin may write a task's name for the variant's, but the folders spell it too.
      const spelt = dirname(name)
        .replace(/^(androidTest)\/(.*)/, '$2$1')
        .replaceAll('/', '');
      if (![variantName, spelt].some((found) => found?.toLowerCase() === wanted.toLowerCase())) return [];
      // Splits hold the same code, each with the native libraries of one ABI; a universal APK has them all.
      const whole = elements.find(({ filters = [] }) => filters.length === 0);
      return (whole ? [whole] : elements).map(({ outputFile }) => resolve(dirname(path), outputFile));
    });
  const app = apksOf(variant);
  const own = purpose === 'main' ? app : apksOf(`${variant}AndroidTest`);
  const missing = [...own, ...app].find((path) => !isFile(path));
  if (own.length === 0 || missing !== undefined) {
    throw new UserError(
      missing === undefined
        ? `Gradle left no ${purpose === 'main' ? '' : 'test '}APK of the variant ${variant} in ${labelOf(folder)}`
        : `${labelOf(missing)} is in Gradle's ${METADATA} but not on the disk`,
      'name the full variant with --variant, such as freeDebug, or pass the APKs with --apk',
    );
  }
  return [...own.map((path) => ({ path, holdsTests: true })), ...app.map((path) => ({ path, holdsTests: false }))];
}

function readMetadata(path: string): OutputMetadata {
  try {
    const metadata = JSON.parse(readFileSync(path, 'utf8')) as OutputMetadata;
    if (metadata.elements.some(({ outputFile }) => typeof outputFile !== 'string')) throw new Error('no outputFile');
    return metadata;
  } catch (error) {
    throw new UserError(`cannot read ${labelOf(path)} (${messageOf(error)})`, 'delete it and build again');
  }
}

/** The sources and build files of every module, since only Gradle knows which of them this one uses. */
export function androidWatchPaths(root: string, module: string): string[] {
  const ignore = ['**/build/**', '**/src/**', '**/node_modules/**'];
  const buildFiles = globSync('**/build.gradle{,.kts}', { cwd: root, ignore, deep: 5, absolute: true });
  const paths = buildFiles.flatMap((path) => [resolve(path), resolve(dirname(path), 'src')]);
  return [join(module, 'src'), ...paths].filter((path) => isFile(path) || isFolder(path));
}
