// All that a report of coverage is made from. A run's folder keeps it, so that shards merge where there is no build.
import { readFileSync } from 'node:fs';
import { UserError } from '../../core/errors.js';
import { decodeText } from '../../core/text.js';
import { withZip } from '../../core/zip.js';
import { labelOf } from '../../build/files.js';
import { writeZip, type ZipEntries } from '../../build/zip-writer.js';
import type { SourceIndex } from './source-index.js';

const SOURCES = 'sources.json';

export interface Kit {
  /** JaCoCo's execution data, in any number of parts. */
  data: Buffer[];
  /** Without probes. A class may come more than once. */
  classes: [path: string, bytes: Buffer][];
  /** `name` is the file's place among the packages, and `path` what the user calls it. */
  sources: [name: string, path: string, text: string][];
}

export function sourcesOf(classes: Kit['classes'], index: SourceIndex): Kit['sources'] {
  const found = classes.flatMap(([path, bytes]) => index.find(path, bytes) ?? []);
  const paths = new Map(found.map(({ name, path }) => [name, path]));
  return [...paths].map(([name, path]) => [name, labelOf(path), decodeText(readFileSync(path))]);
}

export function writeKit(file: string, { data, classes, sources }: Kit): Promise<void> {
  const entries: ZipEntries = new Map([[SOURCES, Buffer.from(JSON.stringify(sources))]]);
  for (const [index, part] of data.entries()) entries.set(`data/${index}.exec`, part);
  for (const [path, bytes] of classes) {
    let copy = 0;
    while (entries.has(`classes-${copy}/${path}`)) copy++;
    entries.set(`classes-${copy}/${path}`, bytes);
  }
  return writeZip(file, entries, { compress: true });
}

export function readKit(file: string): Promise<Kit> {
  return withZip(file, labelOf(file), async (zip) => {
    const kit: Kit = { data: [], classes: [], sources: parseSources(await zip.read(SOURCES), file) };
    for (const name of zip.names) {
      if (name.startsWith('data/')) kit.data.push(await zip.read(name));
      else if (name.startsWith('classes-')) kit.classes.push([name.slice(name.indexOf('/') + 1), await zip.read(name)]);
    }
    return kit;
  });
}

function parseSources(bytes: Buffer, file: string): Kit['sources'] {
  try {
    return (JSON.parse(bytes.toString()) as unknown[][]).map(([name, path, text]) => [
      String(name),
      String(path),
      String(text),
    ]);
  } catch {
    throw new UserError(`${SOURCES} in ${labelOf(file)} is damaged`, 'run the tests again');
  }
}
