// What a plan's JUnit needs of a device, and the archives that go before the user's on the class path.
import { join } from 'node:path';
import { ApiLevel } from '../core/api-levels.js';
import { cachedFolder } from '../core/cache.js';
import { hashValue } from '../core/hash.js';
import { ownArchive, packagedArchive, runnerArchive, type InspectedArchive, type Payload } from '../device/payload.js';
import { countTests, usesPlatform, type Plan } from '../plan/plan.js';

/** ART interprets most of JUnit even in a long run. Copying it all, for dex2oat to compile, takes a second or two once. */
const MIN_TESTS_FOR_WHOLE_COPY = 1000;
const JAR = 'runner.jar';

export async function junitNeeds(plan: Plan, archives: InspectedArchive[]): Promise<Payload['junit']> {
  const { units, junit } = plan;
  const isJUnit6 = junit.isJUnit6 && units.some((unit) => !unit.instrumentation && unit.framework === 'platform');
  if (!isJUnit6 && !units.some(usesPlatform)) return undefined;
  // Built inputs have had their JUnit adapted, and an APK is never changed.
  const needsNewerApi = isJUnit6 && !junit.hasBackports;
  const packaged = [runnerArchive(), ...(junit.hidesApiGuardian ? [packagedArchive('api-guardian.jar')] : [])];
  const own = junit.knownAs === undefined ? packaged : [await withCopyOfJUnit(packaged, plan, archives)];
  return needsNewerApi
    ? { name: 'JUnit 6', minApiLevel: ApiLevel.junit6, own }
    : { name: isJUnit6 ? 'JUnit 6 with backports' : 'JUnit 5', minApiLevel: ApiLevel.junit5, own };
}

/** One archive, since dex2oat compiles the first on the class path, and these call one another. */
async function withCopyOfJUnit(
  packaged: InspectedArchive[],
  { units, junit }: Plan,
  archives: InspectedArchive[],
): Promise<InspectedArchive> {
  const tests = units.filter(usesPlatform).reduce((sum, unit) => sum + countTests(unit), 0);
  const extent = tests >= MIN_TESTS_FOR_WHOLE_COPY ? 'all' : 'shortcuts';
  const key = hashValue([process.env.ARTRUN_BUILD_ID, packaged.map(({ hash }) => hash), junit.knownAs, extent]);
  const folder = await cachedFolder('runners', key, async (draft) => {
    const [{ writeZip }, { withZip }, { ClassPath }, { copyOfJUnit }] = await Promise.all([
      import('../build/zip-writer.js'),
      import('../core/zip.js'),
      import('../dex/class-path.js'),
      import('../plan/runners/junit-shortcuts.js'),
    ]);
    const own = packaged.map(({ path, label }) => withZip(path, label, (zip) => zip.read('classes.dex')));
    const code = [...(await Promise.all(own)), copyOfJUnit(await ClassPath.open(archives), extent)];
    const entries = code.flatMap((dex, index) =>
      dex ? [[`classes${index > 0 ? index + 1 : ''}.dex`, dex] as const] : [],
    );
    await writeZip(join(draft, JAR), new Map(entries), { compress: false });
  });
  return ownArchive(join(folder, JAR));
}
