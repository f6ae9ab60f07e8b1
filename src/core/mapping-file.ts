// Checks that a file is a mapping of R8's or ProGuard's, and reads which build it is of.
import { codeOf, messageOf, UserError } from './errors.js';
import { headOf } from './file-blocks.js';

const HEAD_BYTES = 64 * 1024;
const HINT = '--mapping takes the mapping.txt of the build, from build/outputs/mapping/VARIANT';

/** The id that R8 also writes into the DEX. ProGuard writes none. */
export async function readMappingId(path: string): Promise<string | undefined> {
  const head = await readHead(path).catch((error: unknown) => {
    const cause = codeOf(error) === 'ENOENT' ? `no such file: ${path}` : `cannot read ${path} (${messageOf(error)})`;
    throw new UserError(cause, HINT);
  });
  const first = head.split(/[\r\n]/).find((line) => !/^\s*(?:#|$)/.test(line));
  if (first !== undefined && !first.includes(' -> ')) throw new UserError(`${path} is not a mapping`, HINT);
  return /^# pg_map_id: (\S+)/m.exec(head)?.[1];
}

async function readHead(path: string): Promise<string> {
  return (await import('./text.js')).decodeText(headOf(path, HEAD_BYTES));
}
