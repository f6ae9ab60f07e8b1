import { findAdb } from '../../adb/program.js';
import { askServer, describeServer } from '../../adb/server.js';
import { FETCHED_D8_VERSION } from '../../build/tools/d8.js';
import { findJdk, findKotlinc, findMaven, findSdk } from '../../build/tools/tools.js';
import { UserError } from '../../core/errors.js';
import { findSymbolizer } from '../../crash/symbolize/llvm-symbolizer.js';
import { attempt, type Finding } from './finding.js';

export function checkHost(): Promise<Finding[]> {
  return Promise.all([
    attempt('adb', 'starting the adb server', findAdb),
    attempt('adb server', 'using any device', async () => {
      return `version ${parseInt(await askServer('host:version'), 16)} at ${describeServer()}`;
    }),
    attempt('JDK', 'every input but --apk, and --compare-jvm', async () => {
      const { version, home } = await findJdk();
      return `${version} in ${home}`;
    }),
    attempt('Android SDK', 'every input but --apk', () => {
      const { buildTools, androidJar = 'no android.jar' } = findSdk();
      if (buildTools !== undefined) return `${buildTools.d8}, and ${androidJar}`;
      findMaven('to fetch d8 where there is no SDK');
      return `d8 ${FETCHED_D8_VERSION} through Maven, and ${androidJar}`;
    }),
    attempt('Maven', '--dependency, --maven, and adding a missing JUnit', () => findMaven()),
    attempt('Kotlin', 'Kotlin files in --src', () => findKotlinc().kotlinc),
    attempt('llvm-symbolizer', '--symbols', async () => {
      const path = await findSymbolizer();
      if (path === undefined) throw new UserError('not found', 'install the NDK or LLVM, or set ANDROID_NDK_HOME');
      return path;
    }),
  ]);
}
