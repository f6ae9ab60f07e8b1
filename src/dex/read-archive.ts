// Reads an archive's DEX files as ART does: classes.dex, classes2.dex and so on, up to the first gap.
import { readFileSync, statSync } from 'node:fs';
import type { CodeArchive } from '../core/code-archive.js';
import { UserError } from '../core/errors.js';
import { headOf } from '../core/file-blocks.js';
import { withZip } from '../core/zip.js';
import { DexFile } from './dex-file.js';
import { startsLikeDex } from './header.js';
import { readManifest, type ManifestFacts } from './manifest.js';

const MAX_RAW_DEX_BYTES = 1024 ** 3;
const CLASS_FILE_MAGIC = 'cafebabe';
const USE_CLASSPATH = 'pass class files with --classpath, which converts them to DEX';

export interface ArchiveContent extends ManifestFacts {
  archive: CodeArchive;
  isRawDex: boolean;
  dexFiles: DexFile[];
  entries: Set<string>;
}

/** A first run both inspects and plans, and should inflate the archive once, so inspecting hands on what it read. */
export type MaybeReadArchive = CodeArchive & { content?: ArchiveContent };

export async function readArchive(archive: CodeArchive): Promise<ArchiveContent> {
  const { path, label } = archive;
  const stats = statSync(path);
  if (stats.isDirectory()) throw new UserError(`${label} is a folder`, `name an APK, or ${USE_CLASSPATH}`);
  if (stats.size === 0) throw new UserError(`${label} is empty`, 'build or copy it again');
  const magic = headOf(path, 4);
  if (magic.toString('hex') === CLASS_FILE_MAGIC)
    throw new UserError(`${label} is a class file, not DEX`, USE_CLASSPATH);
  if (startsLikeDex(magic)) {
    if (stats.size > MAX_RAW_DEX_BYTES) throw new UserError(`${label} is over the 1 GB limit`, 'split it into several');
    return { archive, isRawDex: true, dexFiles: DexFile.readAll(readFileSync(path), label), entries: new Set() };
  }
  return withZip(path, label, async (zip) => {
    const names: string[] = [];
    for (let name = 'classes.dex'; zip.has(name); name = `classes${names.length + 1}.dex`) names.push(name);
    const read = async (name: string): Promise<DexFile[]> =>
      DexFile.readAll(await zip.read(name), `${name} in ${label}`);
    const dexFiles = (await Promise.all(names.map(read))).flat();
    const facts = await readManifest(zip);
    // A split may hold nothing but resources or native libraries.
    if (dexFiles.length === 0 && archive.holdsTests && !facts.manifest?.split) throw withoutDex(label, zip.names);
    return { archive, isRawDex: false, dexFiles, entries: new Set(zip.names), ...facts };
  });
}

function withoutDex(label: string, entries: string[]): UserError {
  if (entries.some((entry) => entry.endsWith('.class') || entry === 'classes.jar')) {
    return new UserError(`${label} holds class files, not DEX`, USE_CLASSPATH);
  }
  const stray = entries.find((entry) => entry.endsWith('.dex'));
  return new UserError(
    `${label} holds no classes.dex${stray === undefined ? '' : `, and ART would not load its ${stray}`}`,
    'pass the APK that holds the tests, such as the one that ./gradlew assembleAndroidTest builds',
  );
}
