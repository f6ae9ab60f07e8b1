// Guesses from its files whether a Gradle module is an Android one, where starting Gradle would take too long.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isFile, isFolder } from '../../build/files.js';

/** Where device tests lie: in an Android module, under `androidTarget()`, and in a multiplatform library. */
const TEST_FOLDERS = ['androidTest', 'androidInstrumentedTest', 'androidDeviceTest'];

/** Convention plugins hide the plugin's id, but an Android module still has a manifest or an `android` block. */
export function isAndroidModule(module: string): boolean {
  if (isFile(join(module, 'src', 'main', 'AndroidManifest.xml')) || hasDeviceTests(module)) return true;
  return buildScriptMatches(
    module,
    /^android\s*\{|^(?!\s*\/\/|.*apply[ (]*false).*\bandroid[.-]?(application|library)\b/im,
  );
}

/** All the code of a `com.android.test` module is tests, and it alone has a `targetProjectPath`. */
export function hasDeviceTests(module: string): boolean {
  return (
    TEST_FOLDERS.some((name) => isFolder(join(module, 'src', name))) ||
    buildScriptMatches(module, /^(?!\s*\/\/).*\btargetProjectPath\b/m)
  );
}

function buildScriptMatches(module: string, pattern: RegExp): boolean {
  return ['build.gradle', 'build.gradle.kts']
    .map((name) => join(module, name))
    .some((path) => isFile(path) && pattern.test(readFileSync(path, 'utf8')));
}
