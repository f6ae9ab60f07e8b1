// Finds the newest d8 and android.jar of the Android SDK.
import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UserError } from '../../core/errors.js';
import { sdkRoots } from '../../core/sdk-roots.js';
import { isFile, isFolder } from '../files.js';

export interface Sdk {
  root: string;
  /** The launcher script. */
  d8: string;
  /** The jar that the script starts, if that can be told. */
  d8Jar: string | undefined;
  /** Such as `35.0.0`. */
  buildToolsVersion: string;
  androidJar: string;
  /** Such as `android-35`. */
  platform: string;
}

const MAX_SCRIPT_BYTES = 64 * 1024;

export function findSdk(): Sdk {
  const d8Name = process.platform === 'win32' ? 'd8.bat' : 'd8';
  const roots = sdkRoots().filter(isFolder);
  let gap: UserError | undefined;
  for (const root of roots) {
    const buildToolsVersion = newestHolding(join(root, 'build-tools'), d8Name);
    const platform = newestHolding(join(root, 'platforms'), 'android.jar');
    if (buildToolsVersion !== undefined && platform !== undefined) {
      const d8 = join(root, 'build-tools', buildToolsVersion, d8Name);
      const androidJar = join(root, 'platforms', platform, 'android.jar');
      return { root, d8, d8Jar: jarStartedBy(d8), buildToolsVersion, androidJar, platform };
    }
    const [missing, sdkPackage] =
      buildToolsVersion === undefined ? ['d8', 'build-tools;35.0.0'] : ['android.jar', 'platforms;android-35'];
    gap ??= new UserError(`the Android SDK in ${root} has no ${missing}`, `install it: sdkmanager "${sdkPackage}"`);
  }
  throw (
    gap ??
    new UserError(
      'no Android SDK found, and turning classes into DEX needs its d8',
      'set ANDROID_HOME to one; Android Studio installs it, as does: sdkmanager "build-tools;35.0.0" "platforms;android-35"',
    )
  );
}

function newestHolding(folder: string, file: string): string | undefined {
  if (!isFolder(folder)) return undefined;
  return readdirSync(folder)
    .filter((version) => isFile(join(folder, version, file)))
    .sort(compareVersions)
    .at(-1);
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
      .match(/[\w-]+\.jar\b/g) ?? [];
  return names.flatMap((name) => [join(folder, name), join(folder, 'lib', name)]).find(isFile);
}
