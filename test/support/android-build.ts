// One build of the Android fixture by the real Android Gradle plugin, which all tests share.
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { execa } from 'execa';
import { builtOnce, writeFiles, type Files } from '../../scripts/support/toolchain.js';
import { codeOf } from '../../src/core/errors.js';
import { hashValue } from '../../src/core/hash.js';
import { ANDROID_PROJECT } from '../fixtures/build/android-project.js';
import { androidSdk } from './android-sdk.js';
import { DEVELOPMENT_CACHE } from './conda.js';
import { gradleEnvironment } from './gradle.js';

/** Enough for a first build, with its downloads, on a busy machine. */
export const ANDROID_BUILD_MS = 900_000;

const OUTPUTS = {
  app: 'out/app/outputs/apk/free/debug/app-free-debug.apk',
  appTests: 'out/app/outputs/apk/androidTest/free/debug/app-free-debug-androidTest.apk',
  libraryTests: 'library/build/outputs/apk/androidTest/debug/library-debug-androidTest.apk',
};

/**
 * Calls `use` with a project's folder and the variables that Gradle needs. The folder lasts, so that only the first
 * build is slow, and serves one caller at a time. Undefined where Gradle cannot be installed.
 */
export async function withAndroidProject<T>(
  files: Files,
  use: (project: { cwd: string; env: Record<string, string> }) => Promise<T>,
) {
  const gradle = await gradleEnvironment();
  if (gradle === undefined) return undefined;
  const cwd = join(DEVELOPMENT_CACHE, `android-${hashValue(files)}`);
  const lock = `${cwd}.lock`;
  while (!tryToTake(lock)) await setTimeout(500);
  try {
    writeFiles(cwd, files);
    return await use({ cwd, env: { ...gradle, ANDROID_HOME: await androidSdk(), ANDROID_SDK_ROOT: '' } });
  } finally {
    rmSync(lock, { force: true });
  }
}

/** The APKs of ANDROID_PROJECT's library, and of its app's variant freeDebug. Undefined without Gradle. */
export async function androidApks() {
  if ((await gradleEnvironment()) === undefined) return undefined;
  const folder = await builtOnce(['android-apks', ANDROID_PROJECT], async (draft) => {
    await withAndroidProject(ANDROID_PROJECT, async ({ cwd, env }) => {
      const tasks = [
        ':app:assembleFreeDebug',
        ':app:assembleFreeDebugAndroidTest',
        ':library:assembleDebugAndroidTest',
      ];
      await execa('gradle', ['--quiet', ...tasks], { cwd, env, timeout: ANDROID_BUILD_MS });
      for (const [name, path] of Object.entries(OUTPUTS)) copyFileSync(join(cwd, path), join(draft, `${name}.apk`));
    });
  });
  const apk = (name: keyof typeof OUTPUTS) => join(folder, `${name}.apk`);
  return { app: apk('app'), appTests: apk('appTests'), libraryTests: apk('libraryTests') };
}

function tryToTake(lock: string) {
  try {
    mkdirSync(DEVELOPMENT_CACHE, { recursive: true });
    if (existsSync(lock)) process.kill(Number(readFileSync(lock, 'utf8')) || process.pid, 0);
    writeFileSync(lock, String(process.pid), { flag: 'wx' });
    return true;
  } catch (error) {
    if (codeOf(error) === 'ESRCH') rmSync(lock, { force: true });
    else if (codeOf(error) !== 'EEXIST' && codeOf(error) !== 'ENOENT') throw error;
    return false;
  }
}
