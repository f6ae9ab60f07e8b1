// A folder that the Android Gradle plugin takes for an SDK, made without Google's SDK manager and its licence prompt.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { builtOnce, readFiles, writeFiles, zipFiles, type Files } from '../../scripts/support/toolchain.js';
import { findJdk } from '../../src/build/tools/jdk.js';
import { withZip } from '../../src/core/zip.js';

export const COMPILE_SDK = 35;
export const BUILD_TOOLS = '36.0.0';

/** Android 11's real classes and resources, which is all that the fixtures compile against. */
const FRAMEWORK = 'org.robolectric:android-all:11-robolectric-6757853';
const OF_FRAMEWORK =
  /^(android\/(?!icu|hardware|telephony|media|service).*|org\/(json|xmlpull|apache\/http)\/.*)\.class$|^resources\.arsc$|^AndroidManifest\.xml$/;
/** For Java 9 and later the plugin runs jlink over the core classes, and jlink makes these itself. */
const MADE_BY_JLINK = /BoundMethodHandle\$Species_(?!L\.)/;
/** The plugin checks that these exist, but takes aapt2 and D8 from Maven. */
const UNUSED_TOOLS = ['aapt', 'aapt2', 'aidl', 'dexdump', 'split-select', 'zipalign'];

/** The value for `ANDROID_HOME`. It has no `d8` and no `adb`. */
export function androidSdk() {
  return builtOnce(
    ['android-sdk', COMPILE_SDK, BUILD_TOOLS, FRAMEWORK, OF_FRAMEWORK.source, MADE_BY_JLINK.source],
    async (sdk) => {
      const scratch = join(sdk, 'scratch');
      const [core, framework] = await Promise.all([coreClasses(scratch), frameworkFiles(scratch)]);
      rmSync(scratch, { recursive: true });
      writeFiles(join(sdk, 'platforms', `android-${COMPILE_SDK}`), {
        'android.jar': await zipFiles({ ...core, ...framework }),
        'core-for-system-modules.jar': await zipFiles(core),
        'source.properties': `Pkg.Revision=3\nAndroidVersion.ApiLevel=${COMPILE_SDK}\n`,
        'build.prop': `ro.build.version.sdk=${COMPILE_SDK}\n`,
      });
      writeFiles(join(sdk, 'build-tools', BUILD_TOOLS), {
        ...Object.fromEntries(UNUSED_TOOLS.map((name) => [name, ''])),
        'core-lambda-stubs.jar': await zipFiles({}),
        'source.properties': `Pkg.Revision=${BUILD_TOOLS}\n`,
      });
    },
  );
}

/** The JDK's `java.*` stands in for Android's. */
async function coreClasses(scratch: string) {
  const { home } = await findJdk();
  const which = ['--include', 'regex:/java.base/javax?/.*class'];
  await execa(join(home, 'bin', 'jimage'), ['extract', '--dir', scratch, ...which, join(home, 'lib', 'modules')]);
  const classes = Object.entries(readFiles(join(scratch, 'java.base')));
  return Object.fromEntries(classes.filter(([name]) => !MADE_BY_JLINK.test(name)));
}

async function frameworkFiles(scratch: string) {
  const goal = 'org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy';
  writeFiles(scratch, { '.keep': '' });
  await execa('mvn', ['-B', '-q', goal, `-Dartifact=${FRAMEWORK}`, '-DoutputDirectory=.', '-Dmdep.stripVersion'], {
    cwd: scratch,
  });
  const files: Files = {};
  await withZip(join(scratch, 'android-all.jar'), FRAMEWORK, async (zip) => {
    for (const name of zip.names.filter((entry) => OF_FRAMEWORK.test(entry))) files[name] = await zip.read(name);
  });
  return files;
}
