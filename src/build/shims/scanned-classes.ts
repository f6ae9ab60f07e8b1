// The class files that Kotest's scan of the class path looks for, which ClassGraphScan.java lays out on the device.
import { cachedValue } from '../../core/cache.js';
import { hashValue } from '../../core/hash.js';
import { superclassOf } from '../class-file.js';
import { packEntries } from '../class-path/folder-jars.js';
import { readJar, type Jar } from '../jar.js';

const SENT = 'dev/artrun/shims/scanned';
const PROJECT_CONFIG = 'io/kotest/core/config/AbstractProjectConfig';
const AUTO_SCAN = 'Lio/kotest/core/annotation/AutoScan;';

export async function scannedClasses(classPath: Jar[]): Promise<Jar> {
  const found = new Map<string, Buffer>();
  for (let parents = [PROJECT_CONFIG]; parents.length > 0;) {
    const known = found.size;
    for (const jar of classPath) {
      for (const [path, content] of await wantedIn(jar, parents)) {
        if (!found.has(path)) found.set(path, Buffer.from(content, 'base64'));
      }
    }
    parents = [...found.keys()].slice(known).map((path) => path.slice(0, -'.class'.length));
  }
  const entries = new Map([...found].map(([path, bytes]) => [`${SENT}/${path}.data`, bytes]));
  entries.set(`${SENT}.txt`, Buffer.from([...found.keys()].join('\n')));
  return packEntries(entries, { label: "artrun's copies of Kotest's config", holdsTests: false });
}

function wantedIn(jar: Jar, parents: string[]): Promise<[path: string, base64: string][]> {
  return cachedValue('scanned-classes', hashValue([jar.key, parents]), async () =>
    [...(await readJar(jar)).classes]
      .filter(([, bytes]) => bytes.includes(AUTO_SCAN) || parents.includes(superclassOf(bytes) ?? ''))
      .map(([path, bytes]) => [path, bytes.toString('base64')]),
  );
}
