// A crash, as read from a tombstone or a log. A key is absent where the report does not state it.
// Addresses are hexadecimal, without leading zeros.

export type DiagnosisKind =
  | 'stack-overflow'
  | 'null-dereference'
  | 'jni-error'
  | 'abort'
  | 'illegal-instruction'
  | 'out-of-memory'
  | 'killed'
  | 'unknown';

export interface Diagnosis {
  kind: DiagnosisKind;
  summary: string;
  hint: string;
}

export interface SourceLocation {
  function?: string;
  file: string;
  line: number;
}

export interface Frame {
  /** Native: the mapped file. Java: the source file. */
  file?: string;
  /** As the report has it, less the offset. Java: `class.method`. */
  symbol?: string;
  /** Present if `symbol` is a mangled C++ or Rust name. */
  demangled?: string;
  /** The number in `#04`. */
  index?: number;
  /** Hexadecimal, relative to the library. */
  pc?: string;
  /** In memory, where the report does not say where the library starts. */
  address?: string;
  symbolOffset?: number;
  buildId?: string;
  /** Of a Java frame. */
  line?: number;
  /** From `symbolize`: any inlined functions, innermost first, then the frame's own. */
  source?: SourceLocation[];
  /** A mapping could not tell whether the frame is this or the one before. */
  isAlternative?: true;
}

/** Lines inside a report that look like frames, and were not understood. */
export interface Unread {
  count: number;
  /** The numbers of the first few, if the input has lines. */
  lines: number[];
  first: string;
}

/** What a sanitizer or memory tagging found. */
export interface MemoryError {
  tool: 'ASan' | 'HWASan' | 'GWP-ASan' | 'MTE';
  /** In the tool's words, such as `heap-use-after-free`. */
  type: string;
  /** Such as `READ of size 4 at 0x…`. */
  access?: string;
  /** Where the address lies in its allocation. */
  location?: string;
  stacks: MemoryStack[];
}

export interface MemoryStack {
  event: 'allocated' | 'freed';
  thread?: string;
  frames?: Frame[];
}

export interface Throwable {
  exception?: string;
  /** Its first line. */
  message?: string;
  frames?: Frame[];
}

export interface Crash extends Throwable {
  kind: 'native' | 'java';
  pid?: number;
  tid?: number;
  threadName?: string;
  process?: string;
  signal?: string;
  code?: string;
  /** Where the report gives the code no name. */
  codeNumber?: number;
  /** The process that sent the signal. */
  senderPid?: number;
  faultAddress?: string;
  stackPointer?: string;
  abi?: string;
  /** The dumper's `Cause:` line. */
  cause?: string;
  /** Its first line. */
  abortMessage?: string;
  /** The lines after that. */
  abortDetails?: string[];
  /** A fatal error that the process logged, where the report has no abort message. */
  loggedError?: string;
  /** The `Caused by` chain, outermost first. */
  causedBy?: Throwable[];
  /** How many frames were left out for being past the size limit. */
  omittedFrames?: number;
  /** Of a VM that died without a report. */
  exitStatus?: number;
  /** The Java stack of a native crash's thread, where the report has it apart. */
  javaFrames?: Frame[];
  memoryError?: MemoryError;
  unread?: Unread;
  /** The file of an archive or folder that holds the report. */
  foundIn?: string;
  /** From `artrun crash`: the same for every repeat of one crash. */
  signature?: string;
  diagnosis: Diagnosis;
}

export interface Lock {
  address?: string;
  className?: string;
  /** The `id` of the thread that holds it. */
  holder?: number;
}

export interface DumpedThread {
  name: string;
  /** The VM's number for it, not the kernel's. */
  id?: number;
  /** In lower case, such as `blocked` or `native`. */
  state?: string;
  waitsFor?: Lock;
  frames?: Frame[];
}

/** An ANR, a thread dump, or a test that timed out. */
export interface Hang extends Pick<Crash, 'pid' | 'process' | 'unread' | 'foundIn' | 'omittedFrames' | 'signature'> {
  /** Why Android gave up on the process. */
  reason?: string;
  /** The stuck thread, each that holds what the one before waits for, and then those of other deadlocks. */
  threads: DumpedThread[];
  /** Cycles of indexes into `threads`: each waits for the next, and the last for the first. */
  deadlocks: number[][];
  diagnosis: Omit<Diagnosis, 'kind'> & { kind: 'deadlock' | 'blocked' | 'waiting' | 'busy' | 'idle' | 'unknown' };
}

/** All that an input holds. */
export interface Findings {
  crashes: Crash[];
  hangs: Hang[];
}

/** What a report states, which may not be diagnosed yet. */
export type CrashFacts = Omit<Crash, 'diagnosis'> & Partial<Crash>;

/** Told of input that was skipped. */
export type Warn = (message: string, kind?: 'damaged') => void;
