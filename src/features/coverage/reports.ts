// The folder that --coverage names.
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from '../../core/errors.js';
import type { Coverage, CoverageCounts } from '../../events/measured.js';
import { inTheWay, isOfFormat, removeFiles } from '../../events/own-files.js';
import { isFolder, labelOf, listFiles } from '../../build/files.js';
import type { JavaRequest } from '../../build/request.js';
import { dottedName, firstLines, runJacoco } from './jacoco.js';
import type { CoverageData } from './coverage-data.js';

export const EXEC_FILE = 'jacoco.exec';
const LCOV_FILE = 'lcov.info';
const PAGES = 'html';
const FORMATS = {
  [EXEC_FILE]: /^(\cA\xc0\xc0|$)/,
  'jacoco.xml': /JACOCO\/\/DTD|^$/,
  [LCOV_FILE]: /^(SF:.*\.(java|kts?|groovy|scala)\r?\n|$)/,
  [join(PAGES, 'index.html')]: /jacoco-resources\//,
};

/** Fails before the tests run rather than after, and leaves no earlier report to be taken for this run's. */
export function claimCoverageFolder(folder: string): void {
  const pages = join(folder, PAGES);
  const present = Object.entries(FORMATS).filter(([name]) => existsSync(join(folder, name)));
  // The builds' own JaCoCo writes files of the same names, but no LCOV, and names its sessions otherwise.
  const hasBoth = [EXEC_FILE, LCOV_FILE].every((name) => existsSync(join(folder, name)));
  const isOwn = hasBoth || isOfFormat(join(folder, EXEC_FILE), /^(.{8}artrun|.{0,5}$)/s);
  const [others] = present.find(([name, format]) => !isOwn || !isOfFormat(join(folder, name), format)) ?? [];
  if (others !== undefined) throw inTheWay(labelOf(join(folder, others)), '--coverage', 'folder');
  try {
    const isPage = ([name, path]: [string, string]): boolean =>
      name.startsWith('jacoco-resources/') || (name.endsWith('.html') && isOfFormat(path, /jacoco-resources\//));
    if (isOwn && isFolder(pages))
      removeFiles(
        pages,
        [...listFiles(pages)].filter(isPage).map(([name]) => name),
      );
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, EXEC_FILE), '');
    for (const name of Object.keys(FORMATS)) rmSync(join(folder, name), { force: true });
  } catch (error) {
    throw new UserError(
      `cannot write coverage to ${labelOf(folder)} (${messageOf(error)})`,
      'give --coverage a writable folder of its own',
    );
  }
}

export async function writeReports(
  request: JavaRequest,
  measured: CoverageData,
  { folder, title }: { folder: string; title: string },
): Promise<Omit<Coverage, 'shortfalls'>> {
  const reply = await runJacoco(request, 'Report', [
    [folder, title],
    ...measured.data.map((bytes) => ['exec', bytes]),
    ...measured.classes.map((entry) => ['class', ...entry]),
    ...measured.sources.map((entry) => ['source', ...entry]),
  ]);
  const rowsOf = (kind: string): (CoverageCounts & { name: string })[] =>
    reply.filter((row) => String(row[0]) === kind).map(countsOf);
  const unmatched = rowsOf('unmatched').map(({ name }) => name);
  if (unmatched.length > 0) {
    throw new UserError(
      `these classes ran in another version than their class files, so coverage would be wrong:\n${firstLines(unmatched)}`,
      'build the APK again, name its class files with --coverage-classes, or leave these out with --coverage-exclude',
    );
  }
  const [{ lines, branches, methods } = countsOf([])] = rowsOf('total');
  const packages = rowsOf('package');
  return { total: { lines, branches, methods }, parts: packages.length > 1 ? packages : rowsOf('file'), folder };
}

function countsOf([, name = Buffer.alloc(0), ...cells]: Buffer[]): CoverageCounts & { name: string } {
  const at = (index: number): number => Number(String(cells[index] ?? 0));
  return {
    name: dottedName(String(name)) || '(default package)',
    lines: [at(0), at(1)],
    branches: [at(2), at(3)],
    methods: [at(4), at(5)],
  };
}
