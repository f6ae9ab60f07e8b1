// Checks that a file is a mapping of R8's or ProGuard's, and reads which build it is of.
import { open } from 'node:fs/promises';
import { codeOf, messageOf, UserError } from './errors.js';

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
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_BYTES));
    return (await import('./text.js')).decodeText(buffer.subarray(0, bytesRead));
  } finally {
    await file.close();
  }
}
