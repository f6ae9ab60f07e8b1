// Data moves through src's folders in one direction, so each imports only from those before it, and no file from itself.
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { globSync } from 'tinyglobby';
import ts from 'typescript';

const ORDER =
  'core adb dex events build inputs plan device crash execute session run report features bench cli index.ts'.split(
    ' ',
  );

export function importOrderProblems(sourceFolder: string): string[] {
  const importsByFile = new Map(
    globSync('**/*.ts', { cwd: sourceFolder })
      .sort()
      .map((file) => {
        const { importedFiles } = ts.preProcessFile(readFileSync(`${sourceFolder}/${file}`, 'utf8'));
        return [file, importedFiles.map(({ fileName }) => fileName)];
      }),
  );
  const misplaced = [...importsByFile].flatMap(([file, names]) =>
    rankOf(file) < 0
      ? [`src/${file} is in no known folder`]
      : names.filter((name) => !mayImport(file, name)).map((name) => `src/${file} must not import ${name}`),
  );
  return [...misplaced, ...circlesIn(importsByFile).map((files) => `imports form a circle: ${files.join(' > ')}`)];
}

function rankOf(path: string): number {
  return ORDER.indexOf(path.split('/')[0] ?? '');
}

function targetOf(file: string, name: string): string {
  return posix.join(posix.dirname(file), name).replace(/\.js$/, '.ts');
}

function mayImport(file: string, name: string): boolean {
  if (!name.startsWith('.')) return !name.includes('adbkit') || file.startsWith('adb/');
  const target = targetOf(file, name);
  // A report is made from events alone, so that a saved run gives the same one as a live run.
  if (file.startsWith('report/') && /^(run|execute)\//.test(target)) return false;
  return rankOf(target) >= 0 && rankOf(target) <= rankOf(file);
}

/** Imports of types and lazy imports count too. */
function circlesIn(importsByFile: Map<string, string[]>): string[][] {
  const circles: string[][] = [];
  const cleared = new Set<string>();
  const visit = (file: string, path: string[]): void => {
    if (path.includes(file)) return void circles.push([...path.slice(path.indexOf(file)), file]);
    if (cleared.has(file)) return;
    for (const name of new Set(importsByFile.get(file))) {
      if (name.startsWith('.')) visit(targetOf(file, name), [...path, file]);
    }
    cleared.add(file);
  };
  for (const file of importsByFile.keys()) visit(file, []);
  return circles;
}
