// The two facts that tell one native library from another.

export interface ElfIdentity {
  /** As a tombstone spells it. */
  abi: string | undefined;
  buildId: string | undefined;
}

/** Linkers put the program headers and notes first. */
export const ELF_HEAD_BYTES = 256 * 1024;

const MACHINES = new Map([
  [3, 'x86'],
  [40, 'arm'],
  [62, 'x86_64'],
  [183, 'arm64'],
  [243, 'riscv64'],
]);
/** The fixed part of the note: a name of 4 bytes, the id's size, the type NT_GNU_BUILD_ID, the name. */
const NOTE_TAIL = Buffer.from('\x03\0\0\0GNU\0', 'latin1');
const MAX_ID_BYTES = 64;

export function identifyElf(head: Buffer): ElfIdentity | undefined {
  if (head.length < 64 || head.toString('latin1', 0, 4) !== '\x7fELF') return undefined;
  return { abi: MACHINES.get(head.readUInt16LE(18)), buildId: findBuildId(head) };
}

function findBuildId(head: Buffer): string | undefined {
  for (let at = head.indexOf(NOTE_TAIL, 8); at >= 0; at = head.indexOf(NOTE_TAIL, at + 1)) {
    const size = head.readUInt32LE(at - 4);
    const start = at + NOTE_TAIL.length;
    if (head.readUInt32LE(at - 8) === 4 && size > 0 && size <= MAX_ID_BYTES)
      return head.toString('hex', start, start + size);
  }
  return undefined;
}
