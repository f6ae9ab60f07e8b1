// Finds the newest d8 and android.jar of the Android SDK. A build can do without either.
import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { sdkRoots } from '../../core/sdk-roots.js';
import { isFile, isFolder } from '../files.js';

export interface BuildTools {
  /** Such as `35.0.0`. */
  version: string;
  /** The launcher script. */
  d8: string;
  /** The jar that the script starts, if that can be told. */
  d8Jar: string | undefined;
}

export interface Sdk {
  buildTools: BuildTools | undefined;
  /** Without an SDK, the virtual device's, if that is built. */
  androidJar: string | undefined;
}

const MAX_SCRIPT_BYTES = 64 * 1024;
/** The virtual device's own dexer, which is laid out as build-tools and is fit only to build that device. */
const STAND_IN_JAR = 'dexer.jar';

export function findSdk(): Sdk {
  const roots = sdkRoots().filter(isFolder);
  const d8 = process.platform === 'win32' ? 'd8.bat' : 'd8';
  const script = roots
    .flatMap((root) => newest(join(root, 'build-tools'), d8))
    .find((path) => !isFile(join(dirname(path), STAND_IN_JAR)));
  return {
    buildTools:
      script === undefined
        ? undefined
        : { version: basename(dirname(script)), d8: script, d8Jar: jarStartedBy(script) },
    androidJar: roots.flatMap((root) => newest(join(root, 'platforms'), 'android.jar'))[0],
  };
}

/** The file in the newest of the folder's versions that has it, if any does. */
function newest(folder: string, file: string): string[] {
  if (!isFolder(folder)) return [];
  return readdirSync(folder)
    .sort(compareVersions)
    .map((version) => join(folder, version, file))
    .filter(isFile)
    .slice(-1);
}

/** 35.0.0-rc1 comes before 35.0.0, and a preview platform such as android-Baklava before any numbered one. */
function compareVersions(a: string, b: string): number {
  const rank = (name: string): number[] => {
    const [, numbers = '0', suffix = ''] = /^(?:android-)?(\d+(?:\.\d+)*)(.*)/.exec(name) ?? [];
    const [major = 0, minor = 0, patch = 0] = numbers.split('.').map(Number);
    return [major, minor, patch, suffix.includes('rc') ? 0 : 1, Number(/\d+$/.exec(suffix)?.[0] ?? 0)];
  };
  const ranksOfB = rank(b);
  return rank(a).reduce((order, value, i) => order || value - (ranksOfB[i] ?? 0), 0);
}

function jarStartedBy(script: string): string | undefined {
  const folder = dirname(realpathSync(script));
  const names =
    readFileSync(script)
      .toString('latin1', 0, MAX_SCRIPT_BYTES)
      .match(/\w[\w.-]*\.jar\b/g) ?? [];
  return names.flatMap((name) => [join(folder, name), join(folder, 'lib', name)]).find(isFile);
}
