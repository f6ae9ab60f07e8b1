// Where the Android Gradle plugin leaves what explains a variant's crashes: R8's mappings, and unstripped libraries.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readMappingId } from '../../core/mapping-file.js';
import { withZip } from '../../core/zip.js';
import { isFile, isFolder, isInside, labelOf } from '../../build/files.js';
import type { DebugFiles } from '../module.js';

/** The app's first, and then its tests'. */
export function debugFilesIn(buildFolder: string, variant: string): DebugFiles {
  const within = (...parent: string[]): string[] => {
    const folder = join(buildFolder, ...parent);
    const names = isFolder(folder) ? readdirSync(folder) : [];
    const wanted = [variant, `${variant}AndroidTest`].map((name) => name.toLowerCase());
    return wanted.flatMap((name) => names.filter((it) => it.toLowerCase() === name)).map((name) => join(folder, name));
  };
  return {
    mapping: within('outputs', 'mapping')
      .map((folder) => join(folder, 'mapping.txt'))
      .filter(isFile),
    symbols: within('intermediates', 'merged_native_libs'),
  };
}

/** A mapping stays behind when minifying is switched off, so only one that an APK names is taken. */
export async function debugFilesOf(apks: string[], buildFolders: string[], variant: string): Promise<DebugFiles> {
  const own = buildFolders.filter((folder) => apks.some((apk) => isInside(folder, apk)));
  const found = own.map((folder) => debugFilesIn(folder, variant));
  const mappings = found.flatMap(({ mapping }) => mapping);
  const ids = mappings.length > 0 ? (await Promise.all(apks.map(mappingIdsIn))).flat() : [];
  const mapping: string[] = [];
  for (const path of mappings)
    if (ids.includes((await readMappingId(path).catch(() => undefined)) ?? '')) mapping.push(path);
  return { mapping, symbols: found.flatMap(({ symbols }) => symbols) };
}

function mappingIdsIn(apk: string): Promise<string[]> {
  return withZip(apk, labelOf(apk), async (zip) => {
    const ids: string[] = [];
    for (const name of zip.names.filter((entry) => /^classes\d*\.dex$/.test(entry))) {
      const text = (await zip.read(name)).toString('latin1');
      for (const [, id = ''] of text.matchAll(/"pg-map-id":"([^"]+)"/g)) ids.push(id);
    }
    return ids;
  });
}
