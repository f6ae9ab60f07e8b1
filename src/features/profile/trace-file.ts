// Reads ART's method trace: a text that names threads and methods, and then a record for each entry and exit.
// The layout is in AOSP's art/runtime/trace.h.

const END_OF_TEXT = '\n*end\n';
const MAGIC = 'SLOW';
const ACTION_BITS = 3;
const ENTER = 0;
/** Version 2 has one clock, and version 3 says how long a record is. */
const ONE_CLOCK_RECORD_BYTES = 10;

export class TraceError extends Error {}

export interface TraceFile {
  threads: Map<number, string>;
  methods: Map<number, string>;
  /** ART's buffer filled up, so the rest of the VM's life is missing. */
  isCutShort: boolean;
  /** `time` is the thread's CPU time where the trace has that, and wraps at 32 bits. */
  forEach(visit: (thread: number, method: number, isEntry: boolean, time: number) => void): void;
}

export function readTraceFile(bytes: Buffer): TraceFile {
  const textEnd = bytes.indexOf(END_OF_TEXT);
  const data = bytes.subarray(textEnd + END_OF_TEXT.length);
  if (textEnd < 0 || data.length < 32 || data.toString('latin1', 0, 4) !== MAGIC) {
    throw new TraceError('it is cut off, or no method trace');
  }
  const [version, start] = [data.readUInt16LE(4), data.readUInt16LE(6)];
  const recordBytes = version === 3 ? data.readUInt16LE(16) : ONE_CLOCK_RECORD_BYTES;
  if ((version !== 2 && version !== 3) || recordBytes < ONE_CLOCK_RECORD_BYTES) {
    throw new TraceError(`it has version ${version}, and artrun reads 2 and 3`);
  }
  const sections = sectionsOf(bytes.toString('utf8', 0, textEnd));
  const rowsOf = (title: string): string[][] => (sections.get(title) ?? []).map((line) => line.split('\t'));
  return {
    threads: new Map(rowsOf('threads').map(([id, name = '']) => [Number(id), name])),
    methods: new Map(rowsOf('methods').map(([id, owner, name]) => [Number(id), `${owner}.${name}`])),
    isCutShort: sections.get('version')?.includes('data-file-overflow=true') ?? false,
    forEach(visit) {
      for (let at = start; at + recordBytes <= data.length; at += recordBytes) {
        const value = data.readUInt32LE(at + 2);
        const action = value & ACTION_BITS;
        visit(data.readUInt16LE(at), value - action, action === ENTER, data.readUInt32LE(at + 6));
      }
    },
  };
}

function sectionsOf(text: string): Map<string, string[]> {
  const sections = text.split(/^\*(?=(?:version|threads|methods)$)/m).map((section) => section.trimEnd().split('\n'));
  return new Map(sections.map(([title = '', ...lines]) => [title, lines]));
}
