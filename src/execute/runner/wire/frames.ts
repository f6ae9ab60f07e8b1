// The frames that the runner's Events class sends. Times are microseconds since the runner started.
import { decodeNames } from '../../../core/dex-names.js';
import type { Failure } from '../../../core/failure.js';
import type { Attempt } from '../../../events/events.js';
import { WireError } from './chunks.js';

export const Frame = {
  ready: 1,
  jobStarted: 2,
  jobFinished: 3,
  nextTest: 4,
  passed: 5,
  done: 6,
  clock: 7,
  started: 8,
  finished: 9,
  passedOver: 10,
  windowEnded: 11,
  blocked: 12,
  classProblem: 13,
  stdout: 14,
  stderr: 15,
  console: 16,
  outputCut: 17,
  threads: 18,
  exiting: 19,
  aborted: 20,
  retiring: 21,
  turn: 22,
} as const;

const HEADER_BYTES = 8;
const FIRST_WITH_BODY = Frame.clock;
const MAX_BODY_BYTES = 512 * 1024 * 1024;
/** By the numbers of Outcome.java. */
const STATUSES: Outcome[] = [
  { verdict: 'passed' },
  { verdict: 'failed' },
  { verdict: 'skipped' },
  { verdict: 'not-run' },
  { verdict: 'not-run', isBehindFailure: true },
];

const ROLES = ['wanted', 'unselected', 'past', 'searched'] as const;

/** A test or a scope as JUnit found it. */
export interface TestNode {
  key: string;
  className: string;
  /** Undefined for a class. */
  method?: string;
  parameterTypes: string;
  /** Such as `[2]`, or empty. */
  indexes: string;
  displayName?: string;
  isTest: boolean;
  isContainer: boolean;
  /** It stands in another suite than its own class's. */
  isHandBuilt: boolean;
  /**
   * What is `unselected` counts all the same if a wanted test starts inside it. What is `searched` for one also counts
   * if it fails. What is `past` has its verdict.
   */
  role: (typeof ROLES)[number];
  /** The entry of the job's `only` that picked it. */
  pickedBy?: string;
}

export type Outcome = Pick<Attempt, 'verdict' | 'isBehindFailure' | 'reason' | 'failures'>;

export interface FrameListener {
  /** `body` is undefined for the frames that have none. */
  frame(type: number, time: number, body: Body | undefined): void;
  /** Consecutive `nextTest` frames, which nearly all frames are. */
  nextTests(times: number[]): void;
}

export class FrameReader {
  readonly #listener: FrameListener;
  #parts: Buffer[] = [];
  #buffered = 0;
  #needed = 0;

  constructor(listener: FrameListener) {
    this.#listener = listener;
  }

  push(data: Buffer): void {
    this.#parts.push(data);
    this.#buffered += data.length;
    if (this.#buffered < this.#needed) return;
    const bytes = this.#parts.length === 1 ? data : Buffer.concat(this.#parts);
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const listener = this.#listener;
    let offset = 0;
    this.#needed = 0;
    while (offset + HEADER_BYTES <= bytes.length) {
      const type = view.getUint16(offset, true);
      if (type === Frame.nextTest) {
        const times = nextTestTimes(view, offset);
        offset += times.length * HEADER_BYTES;
        listener.nextTests(times);
        continue;
      }
      const time = timeAt(view, offset);
      if (type < FIRST_WITH_BODY) {
        offset += HEADER_BYTES;
        listener.frame(type, time, undefined);
        continue;
      }
      const start = offset + HEADER_BYTES + 4;
      if (start > bytes.length) break;
      const end = start + view.getUint32(start - 4, true);
      if (end - start > MAX_BODY_BYTES) throw new WireError('a frame is too long');
      if (end > bytes.length) {
        this.#needed = end - offset;
        break;
      }
      offset = end;
      listener.frame(type, time, new Body(bytes.subarray(start, end)));
    }
    this.#buffered = bytes.length - offset;
    this.#parts = this.#buffered === 0 ? [] : [bytes.subarray(offset)];
  }
}

function timeAt(view: DataView, offset: number): number {
  return view.getUint16(offset + 2, true) + view.getUint32(offset + 4, true) * 0x10000;
}

function nextTestTimes(view: DataView, start: number): number[] {
  const times: number[] = [];
  const last = view.byteLength - HEADER_BYTES;
  for (let at = start; at <= last && view.getUint16(at, true) === Frame.nextTest; at += HEADER_BYTES) {
    times.push(timeAt(view, at));
  }
  return times;
}

export class Body {
  readonly bytes: Buffer;
  #offset = 0;

  constructor(bytes: Buffer) {
    this.bytes = bytes;
  }

  number(): number {
    return this.bytes.readInt32LE(this.#skip(4));
  }

  /** With its names as they were written. */
  optionalText(): string | undefined {
    const text = this.#verbatim();
    return text && decodeNames(text);
  }

  #verbatim(): string | undefined {
    const length = this.number();
    return length === -1 ? undefined : this.bytes.toString('utf8', this.#skip(length), this.#offset);
  }

  text(): string {
    return this.optionalText() ?? '';
  }

  node(): TestNode {
    const [kinds, role] = [this.number(), ROLES[this.number()]];
    if (role === undefined) throw new WireError('an unknown role');
    return {
      isTest: (kinds & 1) !== 0,
      isContainer: (kinds & 2) !== 0,
      isHandBuilt: (kinds & 4) !== 0,
      role,
      key: this.#verbatim() ?? '',
      className: this.text(),
      method: this.optionalText(),
      parameterTypes: this.text(),
      indexes: this.text(),
      displayName: this.optionalText(),
      pickedBy: this.optionalText(),
    };
  }

  outcome(): Outcome {
    const status = STATUSES[this.number()];
    if (status === undefined) throw new WireError('an unknown verdict');
    const reason = this.text();
    const failures: Failure[] = [];
    for (let left = this.number(); left > 0; left--) failures.push(this.#failure());
    return { ...status, ...(reason && { reason }), ...(failures.length > 0 && { failures }) };
  }

  #failure(): Failure {
    const failure = { type: this.text(), message: this.text(), trace: this.text(), isAssertion: this.number() === 1 };
    const [expected, actual] = [this.optionalText(), this.optionalText()];
    return expected === undefined || actual === undefined ? failure : { ...failure, expected, actual };
  }

  #skip(length: number): number {
    if (length < 0 || this.#offset + length > this.bytes.length) throw new WireError('a frame is cut short');
    this.#offset += length;
    return this.#offset - length;
  }
}
