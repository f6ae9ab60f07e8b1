// What a run's APKs say of themselves: their packages, the runner, and the app that it instruments.
import { UserError } from '../../core/errors.js';
import type { InspectedArchive } from '../../device/payload.js';
import type { Manifest } from '../../dex/manifest.js';

const MANIFEST = 'AndroidManifest.xml';

export interface Apk extends Pick<InspectedArchive, 'path' | 'label' | 'nativeLibraries'> {
  packageName: string;
}

export interface TestApks {
  /** The test APK last. */
  apks: Apk[];
  /** `package/class`, as `am instrument` takes it. */
  runner: string;
  /** The package whose process runs the tests. For a library, it is the test APK's own. */
  target: string;
}

export function readTestApks(archives: InspectedArchive[]): TestApks {
  const apks: (Apk & Manifest)[] = [];
  for (const archive of archives) {
    const { manifest, manifestFault, label } = archive;
    if (manifestFault)
      throw new UserError(`cannot read the ${MANIFEST} of ${label}: ${manifestFault}`, 'build the APK again');
    if (manifest) apks.push({ ...archive, ...manifest });
    else if (archive.holdsTests) {
      throw new UserError(
        `--instrument installs APKs, and ${archive.label} is none: it has no ${MANIFEST}`,
        'use --gradle on an Android module, or give the test APK and the app with --apk',
      );
    }
  }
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
      'run each module by itself',
    );
  }
  return { apks: [...apks.filter((apk) => apk !== test), test], ...test.instrumentation };
}

/** One for each package: an app that is split by ABI has several. */
export function apksFor({ apks }: TestApks, abi: string): Apk[] {
  const suits = ({ nativeLibraries }: Apk): boolean => nativeLibraries.some((library) => library.abi === abi);
  return apks.filter((apk) => {
    const namesakes = apks.filter(({ packageName }) => packageName === apk.packageName);
    return apk === (namesakes.find(suits) ?? namesakes[0]);
  });
}
