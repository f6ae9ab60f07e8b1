// Gradle itself, for tests.
import { delimiter, join } from 'node:path';
import { condaPackage } from './conda.js';

export const NO_GRADLE = 'needs micromamba, to install Gradle';

/** The variables under which `gradle` is found; undefined where it cannot be installed. */
export async function gradleEnvironment() {
  const gradle = await condaPackage('gradle', '9.3.1');
  return gradle === undefined ? undefined : { PATH: join(gradle, 'bin') + delimiter + process.env.PATH };
}
