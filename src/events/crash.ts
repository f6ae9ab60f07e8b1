// A crash, as read from a tombstone or a log. A key is absent where the report does not state it.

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
  symbolOffset?: number;
  buildId?: string;
  /** Of a Java frame. */
  line?: number;
  /** From `symbolize`: any inlined functions, innermost first, then the frame's own. */
  source?: SourceLocation[];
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
  diagnosis: Diagnosis;
}

/** What a report states, which may not be diagnosed yet. */
export type CrashFacts = Omit<Crash, 'diagnosis'> & Partial<Crash>;

/** Told of input that was skipped. */
export type Warn = (message: string) => void;
