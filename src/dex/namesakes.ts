// An archive's classes in those packages of libraries of which Android has a copy.
import { cachedJson } from './cached-json.js';
import type { MaybeReadArchive } from './read-archive.js';

export const COPIED_PACKAGES = 'org.json org.xmlpull org.kxml2 org.apache.http org.w3c.dom org.xml.sax javax.xml'.split(
  ' ',
);

export function copiedPackageOf(className: string): string | undefined {
  return COPIED_PACKAGES.find((name) => className.startsWith(`${name}.`));
}

export function classesInCopiedPackages(archive: MaybeReadArchive): Promise<string[]> {
  return cachedJson('copied-packages', archive.hash, async () => {
    const { dexFiles } = archive.content ?? (await (await import('./read-archive.js')).readArchive(archive));
    return dexFiles
      .filter((dex) => COPIED_PACKAGES.some((name) => dex.mentions(`${name}.`)))
      .flatMap((dex) => {
        const { classes } = dex.header;
        return Array.from({ length: classes.count }, (_, index) => dex.type(dex.u32(dex.entry(classes, index))));
      })
      .filter((name) => copiedPackageOf(name) !== undefined);
  });
}
