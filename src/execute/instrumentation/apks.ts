// What a run's APKs say of themselves: their packages, the runner, and the app that it instruments.
import { messageOf, UserError } from '../../core/errors.js';
import { withZip } from '../../core/zip.js';
import type { InspectedArchive } from '../../device/payload.js';
import { readBinaryXml, type XmlElement } from './binary-xml.js';

const MANIFEST = 'AndroidManifest.xml';
const Attribute = { name: 0x01010003, targetPackage: 0x01010021 } as const;
const PACKAGE_NAME = /^[A-Za-z]\w*(\.[A-Za-z]\w*)*$/;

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

interface Manifest {
  packageName: string;
  instrumentation?: Pick<TestApks, 'runner' | 'target'>;
}

export async function readTestApks(archives: InspectedArchive[]): Promise<TestApks> {
  const apks: (Apk & Manifest)[] = [];
  for (const archive of archives) {
    const manifest = await manifestOf(archive);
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

async function manifestOf({ path, label, isRawDex }: InspectedArchive): Promise<Manifest | undefined> {
  if (isRawDex) return undefined;
  const bytes = await withZip(path, label, (zip) => (zip.has(MANIFEST) ? zip.read(MANIFEST) : undefined));
  try {
    return bytes && interpret(readBinaryXml(bytes));
  } catch (error) {
    const cause = error instanceof RangeError ? 'it is cut off' : messageOf(error);
    throw new UserError(`cannot read the ${MANIFEST} of ${label}: ${cause}`, 'build the APK again');
  }
}

function interpret(elements: XmlElement[]): Manifest {
  const attributesAt = (wanted: string): XmlElement['attributes'] | undefined =>
    elements.find(({ path }) => path === wanted)?.attributes;
  const packageName = attributesAt('manifest')?.get('package') ?? '';
  if (!PACKAGE_NAME.test(packageName)) throw new Error('it has no valid package name');
  const declared = attributesAt('manifest/instrumentation');
  if (declared === undefined) return { packageName };
  const [name, target = ''] = [declared.get(Attribute.name), declared.get(Attribute.targetPackage)];
  if (!name || !PACKAGE_NAME.test(target)) throw new Error('its <instrumentation> lacks a name or a target package');
  const className = name.startsWith('.') ? packageName + name : name.includes('.') ? name : `${packageName}.${name}`;
  return { packageName, instrumentation: { runner: `${packageName}/${className}`, target } };
}
