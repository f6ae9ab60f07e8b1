// All that a report of coverage is made from. A run's folder keeps it, so that shards merge where there is no build.
import { groupBy } from '../../core/collections.js';
import { dottedName, firstLines } from './jacoco.js';
import { readFileSync } from 'node:fs';
import { UserError } from '../../core/errors.js';
import { decodeText } from '../../core/text.js';
import { withZip } from '../../core/zip.js';
import { labelOf } from '../../build/files.js';
import { writeZip, type ZipEntries } from '../../build/zip-writer.js';
import type { SourceIndex } from './source-index.js';

const SOURCES = 'sources.json';

export interface CoverageData {
  /** JaCoCo's execution data, in any number of parts. */
  data: Buffer[];
  /** Without probes. A class may come more than once. */
  classes: [path: string, bytes: Buffer][];
  /** `name` is the file's place among the packages, and `path` what the user calls it. */
  sources: [name: string, path: string, text: string][];
}

export function sourcesOf(classes: CoverageData['classes'], index: SourceIndex): CoverageData['sources'] {
  const found = classes.flatMap(([path, bytes]) => index.find(path, bytes) ?? []);
  const paths = new Map(found.map(({ name, path }) => [name, path]));
  return [...paths].map(([name, path]) => [name, labelOf(path), decodeText(readFileSync(path))]);
}

export function writeCoverageData(file: string, { data, classes, sources }: CoverageData): Promise<void> {
  const entries: ZipEntries = new Map([[SOURCES, Buffer.from(JSON.stringify(sources))]]);
  for (const [index, part] of data.entries()) entries.set(`data/${index}.exec`, part);
  for (const [path, bytes] of classes) {
    let copy = 0;
    while (entries.has(`classes-${copy}/${path}`)) copy++;
    entries.set(`classes-${copy}/${path}`, bytes);
  }
  return writeZip(file, entries, { compress: true });
}

export function readCoverageData(file: string): Promise<CoverageData> {
  return withZip(file, labelOf(file), async (zip) => {
    const measured: CoverageData = { data: [], classes: [], sources: parseSources(await zip.read(SOURCES), file) };
    for (const name of zip.names) {
      if (name.startsWith('data/')) measured.data.push(await zip.read(name));
      else if (name.startsWith('classes-'))
        measured.classes.push([name.slice(name.indexOf('/') + 1), await zip.read(name)]);
    }
    return measured;
  });
}

function parseSources(bytes: Buffer, file: string): CoverageData['sources'] {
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

/** Shards hold the same classes, while the runs of different modules add up. */
export function joinCoverage(all: CoverageData[], parts: 'runs' | 'modules'): CoverageData {
  const classes = new Map<string, CoverageData['classes']>();
  const clashes = new Set<string>();
  for (const [path, copies] of all.flatMap((measured) => [...groupBy(measured.classes, ([name]) => name)])) {
    const known = classes.get(path);
    if (known === undefined) classes.set(path, copies);
    else if (!copies.every(([, bytes]) => known.some(([, other]) => other.equals(bytes))))
      clashes.add(dottedName(path));
  }
  if (clashes.size > 0) {
    throw new UserError(
      `the ${parts} have different classes of one name, so their coverage cannot be merged:\n${firstLines([...clashes])}`,
      `take ${parts} that agree on them, or leave these classes out with --coverage-exclude`,
    );
  }
  return {
    data: all.flatMap(({ data }) => data),
    classes: [...classes.values()].flat(),
    sources: [...new Map(all.flatMap(({ sources }) => sources).map((source) => [source[0], source])).values()],
  };
}
