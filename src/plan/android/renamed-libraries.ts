// In a minified test APK, R8 may have renamed org.junit.Test and its like. Discovery reads them by their own names.
import { readMappingId } from '../../core/mapping-file.js';
import { isLibraryName } from '../discovery/libraries.js';

const CLASS_LINE = /^([^\s#]\S*) -> (\S+):\s*$/;

/** The original of each name that R8 gave a class of a test library. The user's classes keep the names that they have. */
export async function renamedLibraries(mappings: { path: string }[]): Promise<Map<string, string>> {
  const originals = new Map<string, string>();
  for (const { path } of mappings) {
    await readMappingId(path);
    for await (const lines of (await import('../../core/text.js')).linesOf(path)) {
      for (const [, original, renamed] of lines.map((line) => CLASS_LINE.exec(line) ?? [])) {
        if (original && renamed && original !== renamed && isLibraryName(original)) originals.set(renamed, original);
      }
    }
  }
  return originals;
}
