// An Android module, from what templates/gradle/android.groovy describes.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isFile, labelOf } from '../../build/files.js';
import { messageOf, UserError } from '../../core/errors.js';
import type { BuildModule } from '../build-answer.js';
import type { DeviceTestSettings } from '../module.js';
import { debugFilesOf } from './debug-files.js';

const METADATA = 'output-metadata.json';

export interface AndroidDescription extends Pick<BuildModule, 'folder' | 'buildFolder'> {
  variant: string;
  /** That of any tests, then those of the code: a library has none, and a dynamic feature has its base's too. */
  apkFolders: string[];
  hasTests: boolean;
  deviceTests: DeviceTestSettings | null;
}

interface OutputMetadata {
  elements: { outputFile: string; filters?: unknown[] }[];
}

/** `buildFolders` are those of the whole build, since the app may be another module's. */
export async function androidModule(
  id: string,
  { folder, buildFolder, variant, apkFolders, deviceTests }: AndroidDescription,
  { takesSettings, buildFolders }: { takesSettings: boolean; buildFolders: string[] },
): Promise<BuildModule> {
  const entries = apkFolders.flatMap((apks, index) => apksIn(apks).map((path) => ({ path, holdsTests: index === 0 })));
  const apks = entries.map(({ path }) => path);
  const debugFiles = await debugFilesOf(apks, buildFolders, variant);
  const module = { id, folder, buildFolder, entries, debugFiles, unapplied: [] };
  return deviceTests !== null && takesSettings ? { ...module, deviceTests } : module;
}

function apksIn(folder: string): string[] {
  const { elements } = readMetadata(join(folder, METADATA));
  // Splits hold the same code, each with the native libraries of one ABI; a universal APK has them all.
  const whole = elements.find(({ filters = [] }) => filters.length === 0);
  const apks = (whole ? [whole] : elements).map(({ outputFile }) => resolve(folder, outputFile));
  const missing = apks.find((path) => !isFile(path));
  if (missing === undefined) return apks;
  throw new UserError(
    `${labelOf(missing)} is in Gradle's ${METADATA} but not on the disk`,
    'if the build moves its APKs, pass them with --apk',
  );
}

function readMetadata(path: string): OutputMetadata {
  try {
    const metadata = JSON.parse(readFileSync(path, 'utf8')) as OutputMetadata;
    if (metadata.elements.length === 0) throw new Error('it lists no APK');
    if (metadata.elements.some(({ outputFile }) => typeof outputFile !== 'string')) throw new Error('no outputFile');
    return metadata;
  } catch (error) {
    throw new UserError(`cannot read ${labelOf(path)} (${messageOf(error)})`, 'delete it and build again');
  }
}
