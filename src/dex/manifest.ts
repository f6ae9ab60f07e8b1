// What an APK says of itself: its package, and the runner of its tests.
import { messageOf } from '../core/errors.js';
import type { Zip } from '../core/zip.js';
import { readBinaryXml, type XmlElement } from './binary-xml.js';

export const MANIFEST = 'AndroidManifest.xml';
const Attribute = { name: 0x01010003, targetPackage: 0x01010021, value: 0x01010024 } as const;
const PACKAGE_NAME = /^[A-Za-z]\w*(\.[A-Za-z]\w*)*$/;

export interface Manifest {
  packageName: string;
  /** Set if the APK is a part of an app, such as a dynamic feature. */
  split?: string;
  instrumentation?: {
    /** `package/class`, as `am instrument` takes it. */
    runner: string;
    /** The package whose process runs the tests. For a library, it is the test APK's own. */
    target: string;
    /** Its `<meta-data>`, which AndroidJUnitRunner reads before those of `-e`. */
    arguments: [key: string, value: string][];
  };
}

export interface ManifestFacts {
  manifest?: Manifest;
  /** Why it cannot be read, which matters only to a run that installs the APK. */
  manifestFault?: string;
}

export async function readManifest(zip: Zip): Promise<ManifestFacts> {
  if (!zip.has(MANIFEST)) return {};
  const bytes = await zip.read(MANIFEST);
  try {
    return { manifest: interpret(readBinaryXml(bytes)) };
  } catch (error) {
    return { manifestFault: error instanceof RangeError ? 'it is cut off' : messageOf(error) };
  }
}

function interpret(elements: XmlElement[]): Manifest {
  const attributesAt = (wanted: string): XmlElement['attributes'][] =>
    elements.filter(({ path }) => path === wanted).map(({ attributes }) => attributes);
  const [root] = attributesAt('manifest');
  const packageName = root?.get('package') ?? '';
  if (!PACKAGE_NAME.test(packageName)) throw new Error('it has no valid package name');
  const [declared] = attributesAt('manifest/instrumentation');
  if (declared === undefined) return { packageName, split: root?.get('split') };

  const name = declared.get(Attribute.name);
  const target = declared.get(Attribute.targetPackage) ?? '';
  if (!name || !PACKAGE_NAME.test(target)) throw new Error('its <instrumentation> lacks a name or a target package');
  const className = name.startsWith('.') ? packageName + name : name.includes('.') ? name : `${packageName}.${name}`;
  const pairs = attributesAt('manifest/instrumentation/meta-data').flatMap((data): [string, string][] => {
    const key = data.get(Attribute.name);
    const value = data.get(Attribute.value);
    return key && value ? [[key, value]] : [];
  });
  return { packageName, instrumentation: { runner: `${packageName}/${className}`, target, arguments: pairs } };
}
