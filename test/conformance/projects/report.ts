// Checks each library, and prints what was found.
import { writeFiles } from '../../../scripts/support/toolchain.js';
import { messageOf } from '../../../src/core/errors.js';
import { checkLibrary } from './check.js';
import type { Library } from './libraries.js';

const LEAST_SHARE_EXPLAINED = 0.95;

export async function checkLibraries(
  libraries: Library[],
  serial: string,
  folder: string,
): Promise<{ tests: number; faults: number }> {
  const sum = { tests: 0, faults: 0, differences: 0, explained: 0 };
  const fault = (text: string): void => console.log(`  FAULT ${++sum.faults}: ${text}`);
  for (const library of libraries) {
    console.log(`${library.name} (${Object.values(library.source).join()}): ${library.shows}`);
    const finding = await checkLibrary(library, serial).catch((error: unknown) => fault(messageOf(error).slice(-3000)));
    if (!finding) continue;
    const { byBuild, onArt, compared, explained, faults } = finding;
    writeFiles(folder, { [`${library.name}.json`]: JSON.stringify(finding, null, 1) });
    const counts = `${compared.differences.length} differ, ${explained} of them with a cause`;
    console.log(`  ${byBuild.length} tests by its build, ${onArt.length} on ART; ${counts}`);
    for (const { differences, title } of compared.causes ?? []) console.log(`    ${differences.length}  ${title}`);
    for (const text of faults) fault(text.slice(0, 300));
    sum.tests += byBuild.length;
    if (library.lacksCauses) continue;
    sum.differences += compared.differences.length;
    sum.explained += explained;
  }
  if (sum.explained < LEAST_SHARE_EXPLAINED * sum.differences) {
    fault(`only ${sum.explained} of the libraries' ${sum.differences} differences have a named cause`);
  }
  return sum;
}
