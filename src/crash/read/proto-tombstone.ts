// Reads a protobuf tombstone. The field numbers are those of debuggerd's tombstone.proto.
import protobuf from 'protobufjs';
import { UserError } from '../../core/errors.js';
import type { CrashFacts, Frame, MemoryStack, Warn } from '../../events/crash.js';
import type { Stack } from '../diagnose/stacks.js';
import { Draft } from './draft.js';
import { MemoryLines } from './memory-lines.js';
import { MAX_ABORT_LINES, MAX_CRASH_CHARS, MAX_LINE_CHARS, MAX_PROTO_BYTES } from './limits.js';

// proto2, since abort messages and names need not be valid UTF-8.
const SCHEMA = `syntax = "proto2";
  message Tombstone {
    optional uint32 arch = 1; optional uint32 pid = 5; optional uint32 tid = 6; repeated string commandLine = 9;
    optional Signal signal = 10; optional string abortMessage = 14; repeated Cause causes = 15;
    optional ThreadEntry thread = 16;
  }
  message Signal {
    optional string name = 2; optional string codeName = 4; optional bool hasSender = 5; optional int32 senderPid = 7;
    optional bool hasFaultAddress = 8; optional uint64 faultAddress = 9;
  }
  message Cause { optional string text = 1; optional MemoryError memoryError = 2; }
  message MemoryError { optional HeapObject heap = 3; }
  message HeapObject {
    optional uint64 allocationTid = 3; repeated Frame allocation = 4;
    optional uint64 releaseTid = 5; repeated Frame release = 6;
  }
  message ThreadEntry { optional uint32 tid = 1; optional bytes thread = 2; }
  message Thread { optional string name = 2; repeated Register registers = 3; repeated Frame frames = 4; }
  message Register { optional string name = 1; optional uint64 value = 2; }
  message Frame {
    optional uint64 pc = 1; optional string symbol = 4; optional uint64 symbolOffset = 5; optional string file = 6;
    optional string buildId = 8;
  }`;

interface Tombstone {
  arch?: number;
  pid?: number;
  tid?: number;
  commandLine?: string[];
  signal?: { name?: string; codeName?: string; senderPid?: number; hasFaultAddress?: boolean; faultAddress?: string };
  abortMessage?: string;
  causes?: { text?: string; memoryError?: { heap?: HeapObject } }[];
  thread?: { tid?: number; thread?: Uint8Array };
}

interface Thread {
  name?: string;
  registers?: { name?: string; value?: string }[];
  frames?: ProtoFrame[];
}

interface HeapObject {
  allocationTid?: string;
  allocation?: ProtoFrame[];
  releaseTid?: string;
  release?: ProtoFrame[];
}

type ProtoFrame = Partial<Record<'pc' | 'symbol' | 'symbolOffset' | 'file' | 'buildId', string>>;

const ABIS = ['arm', 'arm64', 'x86', 'x86_64', 'riscv64'];
const LAST_WANTED_FIELD = 16;

export async function readProtoTombstone(chunks: AsyncIterable<Buffer>, warn: Warn): Promise<CrashFacts[]> {
  const { root } = protobuf.parse(SCHEMA);
  const decode = (name: string, bytes: Uint8Array): object => {
    const type = root.lookupType(name);
    return type.toObject(type.decode(bytes), { longs: String });
  };
  const reader = protobuf.Reader.create(await collect(chunks));
  let tombstone: Tombstone = {};
  let thread: Thread = {};
  try {
    // One field at a time, so that a file that is cut short still gives its start.
    while (reader.pos < reader.len) {
      const start = reader.pos;
      const tag = reader.uint32();
      reader.skipType(tag & 7);
      if (tag >>> 3 > LAST_WANTED_FIELD) continue;
      if (reader.pos - start > MAX_CRASH_CHARS) throw new RangeError('field too large');
      const { thread: entry, ...field }: Tombstone = decode('Tombstone', reader.buf.subarray(start, reader.pos));
      if (entry?.thread && entry.tid === tombstone.tid) thread = decode('Thread', entry.thread);
      tombstone = { ...field, ...tombstone };
    }
  } catch {
    if (tombstone.pid) warn('the tombstone is cut short or damaged; copy it again with adb pull', 'damaged');
  }
  return tombstone.pid && (tombstone.signal || tombstone.tid) ? [factsOf(tombstone, thread)] : [];
}

async function collect(chunks: AsyncIterable<Buffer>): Promise<Buffer> {
  const held: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    held.push(chunk);
    if ((size += chunk.length) > MAX_PROTO_BYTES) {
      throw new UserError(
        'the protobuf tombstone is over the 32 MB limit',
        'give the text tombstone beside it instead',
      );
    }
  }
  return Buffer.concat(held);
}

function factsOf(tombstone: Tombstone, thread: Thread): CrashFacts {
  const { signal = {} } = tombstone;
  const [abortMessage, ...details] = (tombstone.abortMessage ?? '')
    .split('\n', MAX_ABORT_LINES + 1)
    .map((line) => line.slice(0, MAX_LINE_CHARS).trimEnd());
  const abortDetails = details.map((line) => line.trim()).filter(Boolean);
  const stackPointer = thread.registers?.find(({ name = '' }) => /^[er]?sp$/.test(name));
  const draft = new Draft('native');
  draft.state({
    pid: tombstone.pid,
    tid: tombstone.tid,
    threadName: thread.name,
    process: tombstone.commandLine?.[0],
    signal: signal.name,
    code: signal.codeName === '?' ? undefined : signal.codeName,
    senderPid: signal.senderPid,
    faultAddress: signal.hasFaultAddress ? hex(signal.faultAddress) : undefined,
    stackPointer: stackPointer && hex(stackPointer.value),
    abi: ABIS[tombstone.arch ?? 0],
    cause: tombstone.causes?.[0]?.text,
    abortMessage: abortMessage || undefined,
    abortDetails: abortDetails.length > 0 ? abortDetails : undefined,
  });
  addFrames(draft, draft.facts, thread.frames);
  let memory: MemoryLines | undefined;
  for (const line of [draft.facts.cause ?? '', ...(tombstone.abortMessage ?? '').split('\n')]) {
    if (memory) memory.read(line.slice(0, MAX_LINE_CHARS).trim());
    else memory = MemoryLines.open(line.slice(0, MAX_LINE_CHARS).trim(), draft);
  }
  const heap = tombstone.causes?.[0]?.memoryError?.heap ?? {};
  for (const [event, tid, frames] of [
    ['freed', heap.releaseTid, heap.release],
    ['allocated', heap.allocationTid, heap.allocation],
  ] as const) {
    const stack: MemoryStack = { event, thread: tid };
    if (frames && draft.facts.memoryError?.stacks.push(stack)) addFrames(draft, stack, frames);
  }
  return draft.facts;
}

function addFrames(draft: Draft, owner: Stack, frames: ProtoFrame[] = []): void {
  for (const [index, { file, symbol, pc, symbolOffset, buildId }] of frames.entries()) {
    const frame: Frame = { file, symbol, index, pc: hex(pc), buildId };
    if (symbol) frame.symbolOffset = Number(symbolOffset ?? 0);
    draft.addFrame(owner, frame, 0);
  }
}

function hex(decimal = '0'): string {
  return `0x${BigInt(decimal).toString(16)}`;
}
