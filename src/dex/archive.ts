// What deployment needs to know about an archive.
import type { CodeArchive } from '../core/code-archive.js';
import { cachedJson } from './cached-json.js';
import type { ManifestFacts } from './manifest.js';
import type { ArchiveContent, MaybeReadArchive } from './read-archive.js';

export interface ArchiveFacts extends ManifestFacts {
  isRawDex: boolean;
  /** False for an archive of resources alone. */
  hasCode: boolean;
  /** The oldest Android that reads its DEX format. */
  minApiLevel: number;
  nativeLibraries: { abi: string; entry: string }[];
  /** The classes and members whose names a build has escaped, as the DEX spells them. */
  escapedNames: string[];
  /** Whether it has or uses the `InstrumentationRegistry` of AndroidX Test or its forerunner. */
  hasTestRegistry?: boolean;
  preparesMainLooper?: boolean;
}

const TEST_REGISTRIES = ['androidx.test.platform.app', 'androidx.test', 'android.support.test'].map(
  (root) => `${root}.InstrumentationRegistry`,
);

/** It has its `content` unless the cache had the facts. */
export type InspectedArchive = MaybeReadArchive & ArchiveFacts;

/** Throws a `UserError` if ART could load no code from it. */
export async function inspectArchive(archive: CodeArchive): Promise<InspectedArchive> {
  let content: ArchiveContent | undefined;
  const facts = await cachedJson('archive-facts', [archive.hash, archive.holdsTests], async () => {
    content = await (await import('./read-archive.js')).readArchive(archive);
    return factsOf(content);
  });
  return { ...archive, ...facts, content };
}

function factsOf({ isRawDex, dexFiles, entries, manifest, manifestFault }: ArchiveContent): ArchiveFacts {
  return {
    isRawDex,
    manifest,
    manifestFault,
    hasCode: dexFiles.length > 0,
    minApiLevel: Math.max(1, ...dexFiles.map((dex) => dex.header.minApiLevel)),
    escapedNames: dexFiles.flatMap((dex) => dex.escapedNames()),
    hasTestRegistry: dexFiles.some((dex) => TEST_REGISTRIES.some((name) => dex.mentions(name))),
    preparesMainLooper: dexFiles.some((dex) => dex.mentions('android.os.Looper') && dex.hasText('prepareMainLooper')),
    nativeLibraries: [...entries].flatMap((entry) => {
      const abi = /^lib\/([^/]+)\/[^/]+\.so$/.exec(entry)?.[1];
      return abi === undefined ? [] : [{ abi, entry }];
    }),
  };
}

export async function inspectArchives(archives: CodeArchive[]): Promise<InspectedArchive[]> {
  const inspected: InspectedArchive[] = [];
  for (const archive of archives) inspected.push(await inspectArchive(archive));
  return inspected;
}
