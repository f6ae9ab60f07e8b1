// Puts a class path together into one archive that behaves like it.
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { renamePatiently } from '../../core/atomic-file.js';
import type { CodeArchive } from '../../core/code-archive.js';
import { codeOf, UserError } from '../../core/errors.js';
import { withZip, type Zip } from '../../core/zip.js';
import { isFolder, labelOf } from '../files.js';
import { DEX_ENTRY, isSignature } from '../jar.js';
import { writeZip, type ZipEntries } from '../zip-writer.js';

/** These describe one jar, and would be untrue of the whole. */
const PER_JAR = ['META-INF/MANIFEST.MF', 'META-INF/INDEX.LIST'];

export async function writeMergedArchive(archives: CodeArchive[], output: string): Promise<void> {
  if (isFolder(output)) throw new UserError(`${labelOf(output)} is a folder`, 'name a file, such as out.jar');
  if (output.endsWith('.dex')) {
    throw new UserError(`ART would read ${labelOf(output)} as a single DEX file`, 'name an archive, such as out.jar');
  }
  const dexFiles: Buffer[] = [];
  const resources: ZipEntries = new Map();
  for (const { path, label } of archives) {
    if (path.endsWith('.dex')) dexFiles.push(readFileSync(path));
    else await withZip(path, label, (zip) => collect(zip, dexFiles, resources));
  }
  const entries = new Map([...dexFiles.map((content, i) => [dexName(i), content] as const), ...resources]);
  const draft = `${output}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(output), { recursive: true });
    await writeZip(draft, entries, { compress: true });
    renamePatiently(draft, output);
  } catch (error) {
    if (isFolder(dirname(draft))) rmSync(draft, { force: true });
    if (codeOf(error) === undefined) throw error;
    throw new UserError(`cannot write ${labelOf(output)} (${codeOf(error)})`, 'choose another place with -o');
  }
}

function dexName(index: number): string {
  return `classes${index === 0 ? '' : index + 1}.dex`;
}

async function collect(zip: Zip, dexFiles: Buffer[], resources: ZipEntries): Promise<void> {
  // ART stops at the first gap in the numbers.
  for (let i = 0; zip.has(dexName(i)); i++) dexFiles.push(await zip.read(dexName(i)));
  for (const name of zip.names) {
    if (DEX_ENTRY.test(name) || isSignature(name) || PER_JAR.includes(name)) continue;
    const earlier = resources.get(name);
    if (earlier === undefined) resources.set(name, await zip.read(name));
    else if (name.startsWith('META-INF/services/')) {
      resources.set(name, Buffer.concat([earlier, Buffer.from('\n'), await zip.read(name)]));
    }
  }
}
