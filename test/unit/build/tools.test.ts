import { chmodSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { findJdk, findKotlinc, findMaven, findSdk } from '../../../src/build/tools/tools.js';
import { project, putOnPath } from './support.js';

const D8 = process.platform === 'win32' ? 'd8.bat' : 'd8';
const EXE = process.platform === 'win32' ? '.exe' : '';

function emptyMachine() {
  const nowhere = project();
  const homes = ['JAVA_HOME', 'MAVEN_HOME', 'M2_HOME', 'KOTLIN_HOME', 'ANDROID_HOME', 'ANDROID_SDK_ROOT'];
  for (const name of homes) vi.stubEnv(name, undefined);
  for (const name of ['PATH', 'HOME', 'USERPROFILE', 'LOCALAPPDATA', 'VIRTUAL_DEVICE_HOME']) vi.stubEnv(name, nowhere);
}

const hintOf = async (find) => (await (async () => find())().catch((error) => error)).hint;

test('takes the newest build tools and platform that are complete', () => {
  const root = project({
    ...Object.fromEntries(
      ['9.0.0', '35.0.0', '35.0.0-rc4'].map((version) => [`build-tools/${version}/${D8}`, 'jarfile=d8.jar']),
    ),
    'build-tools/35.0.0/lib/d8.jar': '',
    'build-tools/36.0.0/half-installed': '',
    ...Object.fromEntries(
      ['9', '34', '34-ext12', '34-ext8', 'Baklava'].map((name) => [`platforms/android-${name}/android.jar`, '']),
    ),
  });
  vi.stubEnv('ANDROID_HOME', root);
  expect(findSdk()).toMatchObject({
    buildTools: { version: '35.0.0', d8Jar: join(root, 'build-tools', '35.0.0', 'lib', 'd8.jar') },
    androidJar: join(root, 'platforms', 'android-34-ext12', 'android.jar'),
  });
});

test('finds the jar of a d8 script though its name has dots', () => {
  const root = project({ [`build-tools/1/${D8}`]: 'java -cp "$dir/r8-9.5.29.jar"', 'build-tools/1/r8-9.5.29.jar': '' });
  vi.stubEnv('ANDROID_HOME', root);
  expect(findSdk().buildTools.d8Jar).toBe(join(root, 'build-tools', '1', 'r8-9.5.29.jar'));
});

test("never takes the virtual device's dexer for d8", () => {
  emptyMachine();
  vi.stubEnv('ANDROID_HOME', project({ [`build-tools/30.0.0/${D8}`]: '', 'build-tools/30.0.0/dexer.jar': '' }));
  expect(findSdk()).toEqual({ buildTools: undefined, androidJar: undefined });
});

test("reads the JDK's version without running it", async () => {
  const home = project({ release: 'JAVA_VERSION="1.8.0_402"', [`bin/java${EXE}`]: '', [`bin/javac${EXE}`]: '' });
  vi.stubEnv('JAVA_HOME', home);
  expect(await findJdk()).toMatchObject({ home, version: '1.8.0_402', major: 8 });
});

test.skipIf(process.platform === 'win32')("finds the JDK behind a version manager's stub", async () => {
  const { home, javac } = await findJdk();
  const shims = project({ javac: `#!/bin/sh\nexec '${javac}' "$@"` });
  chmodSync(join(shims, 'javac'), 0o755);
  putOnPath(shims);
  vi.stubEnv('JAVA_HOME', undefined);
  expect((await findJdk()).home).toBe(realpathSync(home));
});

test.skipIf(process.platform === 'win32')('asks a JAVA_HOME that has no release file for its version', async () => {
  const javac = '#!/bin/sh\necho "java.home = ${0%/bin/javac}"; echo "java.version = 11.0.30"';
  const home = project({ 'bin/java': '', 'bin/javac': javac });
  chmodSync(join(home, 'bin', 'javac'), 0o755);
  vi.stubEnv('JAVA_HOME', home);
  expect(await findJdk()).toMatchObject({ home, major: 11 });
});

test('each missing tool says how to get it', async () => {
  emptyMachine();
  expect(await hintOf(findJdk)).toContain('install JDK');
  expect(await hintOf(findMaven)).toContain('install maven');
  expect(await hintOf(findKotlinc)).toContain('install kotlin');
});
