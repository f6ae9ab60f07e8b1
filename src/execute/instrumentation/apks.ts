// What a run's APKs say of themselves: their packages, the runner, and the app that it instruments.
import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { UserError } from '../../core/errors.js';
import { withZip } from '../../core/zip.js';
import type { InspectedArchive } from '../../device/payload.js';
import { MANIFEST, readManifest, type Manifest, type ManifestFacts } from '../../dex/manifest.js';
import { groupBy } from '../../core/collections.js';

/** artrun itself gives each test a process, so this is not installed. */
const ORCHESTRATOR = 'androidx.test.orchestrator';

export interface Apk extends Manifest, Pick<InspectedArchive, 'path' | 'label' | 'nativeLibraries'> {}

export interface TestApks {
  /** The test APK last. */
  apks: Apk[];
  /** Those that serve the tests from outside the app, as the storage service does. */
  utilities: Apk[];
  /** `package/class`, as `am instrument` takes it. */
  runner: string;
  /** The package whose process runs the tests. For a library, it is the test APK's own. */
  target: string;
  testPackage: string;
}

export async function readTestApks(archives: InspectedArchive[], utilityPaths: string[] = []): Promise<TestApks> {
  const apks = archives.filter((archive) => archive.holdsTests || archive.manifest || archive.manifestFault).map(apkOf);
  const [test, another] = apks.filter(({ instrumentation }) => instrumentation);
  if (test?.instrumentation === undefined) {
    throw new UserError(
      `--instrument needs a test APK, and no <instrumentation> is declared in ${apks.map(({ label }) => label).join(' or ')}`,
      'give the APK that assembleAndroidTest builds, such as app-debug-androidTest.apk',
    );
  }
  if (another) {
    throw new UserError(
      `--instrument takes one test APK, and both ${test.label} and ${another.label} are`,
      'run each module by itself, and give a helper such as the Orchestrator with --util-apk',
    );
  }
  const utilities = await Promise.all([...new Set(utilityPaths)].map(readUtility));
  return {
    apks: [...apks.filter((apk) => apk !== test), test],
    utilities: utilities.filter(({ packageName }) => packageName !== ORCHESTRATOR),
    runner: test.instrumentation.runner,
    target: test.instrumentation.target,
    testPackage: test.packageName,
  };
}

/** What is installed as one package: its base, then its splits. An app that is built for each ABI has several bases. */
export function packagesFor(apks: Apk[], abi: string): [Apk, ...Apk[]][] {
  const suits = ({ nativeLibraries }: Apk): boolean => nativeLibraries.some((library) => library.abi === abi);
  return [...groupBy(apks, ({ packageName }) => packageName).values()].map((namesakes) => {
    const parts = [...groupBy(namesakes, ({ split }) => split).values()].map((same) => same.find(suits) ?? same[0]);
    const base = parts.find((part) => part?.split === undefined);
    if (base) return [base, ...parts.filter((part): part is Apk => part !== base)];
    throw new UserError(
      `${parts[0]?.label} is only a part of the app ${parts[0]?.packageName}, and cannot be installed without its base`,
      "add the base app's APK with another --apk",
    );
  });
}

function apkOf(archive: ManifestFacts & Pick<Apk, 'path' | 'label' | 'nativeLibraries'>): Apk {
  const { manifest, manifestFault, path, label, nativeLibraries } = archive;
  if (manifest) return { ...manifest, path, label, nativeLibraries };
  if (manifestFault)
    throw new UserError(`cannot read the ${MANIFEST} of ${label}: ${manifestFault}`, 'build the APK again');
  throw new UserError(
    `--instrument installs APKs, and ${label} is none: it has no ${MANIFEST}`,
    'use --gradle on an Android module, or give the test APK and the app with --apk',
  );
}

async function readUtility(path: string): Promise<Apk> {
  if (!existsSync(path)) throw new UserError(`no such file: ${path}`, 'check the path of --util-apk');
  const label = basename(path);
  return apkOf({ ...(await withZip(path, label, readManifest)), path, label, nativeLibraries: [] });
}
