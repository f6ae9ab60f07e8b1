// A tombstone, or its copy in the log, after libc's `Fatal signal` line. The Play Console's native traces are parts of one.
import { Draft } from '../draft.js';
import { leftAside, type Form, type Line, type Outcome, type Report, type Scene } from '../form.js';
import { JavaTrace, parseJavaFrame } from '../java-trace.js';
import { MemoryLines } from '../memory-lines.js';
import {
  agree,
  BANNER,
  type Facts,
  isRegisterLine,
  parseFatalSignal,
  parseNativeFrame,
  parseSignal,
  parseStackPointer,
  parseThreadLine,
} from '../native-lines.js';

const OTHER_THREADS = /^(?:--- ){5}/;
const END_OF_FRAMES =
  /^(?:stack:|build id:|memory (?:near|map)|code around|open files:|java stacktrace:|Tombstone written)/;

export const tombstone: Form = {
  anywhere: /\*\*\* |[sS]ignal:? {1,4}\d|tid: ?\d|Abort message:|ABI: |fingerprint:|[bB]acktrace:/,
  atHeading(line, scene, open) {
    const fatal = parseFatalSignal(line.text);
    if (fatal === undefined) return BANNER.test(line.text) ? begin(line, scene) : undefined;
    addFatalSignal({ ...fatal, pid: fatal.pid ?? line.ids.pid, tid: fatal.tid ?? line.ids.tid }, line, scene);
    // With no prefixes to tell writers apart, what follows belongs to this crash.
    const goesOn = open instanceof Dump && (line.writer.pid !== undefined || !open.draft.facts.frames);
    return goesOn ? open : new Dump(scene);
  },
  atFragment: (line, scene) =>
    tombstone.anywhere?.test(line.text) || isFirstFrame(line) ? begin(line, scene) : undefined,
};

function isFirstFrame({ text, writer }: Line): boolean {
  return text.startsWith('#00 ') && (writer.tag ?? 'DEBUG') === 'DEBUG';
}

function begin(line: Line, scene: Scene): Report | undefined {
  const dump = new Dump(scene);
  return dump.read(line) === 'taken' ? dump : undefined;
}

function addFatalSignal(fatal: Facts, { writer }: Line, scene: Scene): void {
  const isSameThread = ({ facts }: Draft): boolean =>
    facts.kind === 'native' && fatal.tid !== undefined && facts.tid === fatal.tid && facts.signal === fatal.signal;
  const known = scene.crashes.findRecent(isSameThread);
  if (known && (scene.isInTombstoneLog || !known.hasFatalSignal)) {
    known.hasFatalSignal = true;
    return;
  }
  const reported = scene.crashes.findRecent((draft) => awaitsDeath(draft, fatal.pid) && !draft.hasFatalSignal);
  const draft = reported ?? new Draft('native');
  draft.hasFatalSignal = true;
  draft.state({ ...fatal, loggedError: fatal.signal === 'SIGABRT' ? scene.loggedErrors.get(writer.pid) : undefined });
  scene.loggedErrors.delete(writer.pid);
  if (!reported) scene.crashes.add(draft);
}

/** A sanitizer logs its report, and then aborts. */
function awaitsDeath({ facts, hasDump }: Draft, pid: number | undefined): boolean {
  return facts.memoryError !== undefined && !hasDump && pid !== undefined && facts.pid === pid;
}

/** Any of its lines may be missing. */
class Dump implements Report {
  draft = new Draft('native');
  /** Whether the dump has shown enough to count as a crash. */
  #isListed = false;
  readonly #scene: Scene;
  readonly #seen = new Set<'banner' | 'fingerprint' | 'abi' | 'thread' | 'signal' | 'abort' | 'backtrace'>();
  #section: 'header' | 'abort-message' | 'frames' | 'java' | 'rest' | 'other-threads' = 'header';
  #memory: MemoryLines | undefined;
  #javaTrace: JavaTrace | undefined;
  #lastIndex = -1;
  #lastFrame = '';

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  read(line: Line): Outcome {
    const { text } = line;
    const traced = this.#javaTrace?.read(line);
    if (traced === 'taken') return traced;
    if (traced === 'over') this.#javaTrace = undefined;
    if (text === 'java stacktrace:' && this.#isListed && this.draft.facts.signal === undefined) {
      // xCrash gives an uncaught exception the header of a tombstone.
      this.draft.state({ kind: 'java' });
      this.#javaTrace = new JavaTrace(this.draft, line);
    }
    if (BANNER.test(text)) return this.#seen.size > 0 || this.#lastIndex >= 0 ? 'over' : this.#note('banner');
    if (text.startsWith('Build fingerprint:'))
      return this.#isPastHeader('fingerprint') ? 'over' : this.#note('fingerprint');
    const thread = parseThreadLine(text);
    if (thread) return this.#readThread(thread);
    if (OTHER_THREADS.test(text)) this.#section = 'other-threads';
    if (this.#section === 'other-threads') return tombstone.anywhere?.test(text) ? 'passed' : leftAside(text);

    const signal = parseSignal(text);
    // Without a code or an address, the words could be anyone's.
    if (signal && (this.#seen.size > 0 || /code|fault addr/i.test(text))) return this.#readHeader('signal', signal);
    const abi = /^ABI: {0,4}['‘]?([\w-]{1,20})/.exec(text)?.[1];
    if (abi) return this.#readHeader('abi', { abi });
    if (text.startsWith('Abort message:')) return this.#readAbortMessage(text.slice('Abort message:'.length).trim());
    if (/^backtrace:$/i.test(text)) return this.#readBacktraceHeading();
    if (isRegisterLine(text)) return this.#readRegisters(text);
    if (this.#section === 'abort-message') return this.#readAbortDetail(line);
    if (this.#memory?.read(text)) {
      if (this.#memory.isInStack) this.#section = 'rest';
      return 'taken';
    }
    if (this.#memory?.isInStack && !END_OF_FRAMES.test(text)) return 'ignored';
    return this.#readFrame(text) ?? this.#readOther(text);
  }

  #note(part: 'banner' | 'fingerprint'): Outcome {
    this.#seen.add(part);
    return 'taken';
  }

  #isPastHeader(part: 'fingerprint' | 'abi' | 'thread' | 'signal' | 'abort'): boolean {
    return this.#seen.has(part) || this.#seen.has('backtrace') || this.#lastIndex >= 0;
  }

  #readThread(thread: Facts): Outcome {
    const { pid, tid } = this.draft.facts;
    if (this.#seen.has('thread') && thread.pid === pid && thread.tid !== tid) {
      this.#section = 'other-threads';
      return 'passed';
    }
    return this.#readHeader('thread', thread);
  }

  #readHeader(part: 'abi' | 'thread' | 'signal' | 'abort', facts: Facts): Outcome {
    if (this.#isPastHeader(part)) return 'over';
    this.#seen.add(part);
    this.draft.state(facts);
    if (part !== 'abi') this.#enlist();
    return 'taken';
  }

  #readAbortMessage(quoted: string): Outcome {
    const isClosed = quoted.length > 1 && /['’]$/.test(quoted);
    const abortMessage = (isClosed ? quoted.slice(0, -1) : quoted).replace(/^['‘]/, '').trimEnd();
    const outcome = this.#readHeader('abort', { abortMessage: abortMessage || undefined });
    if (outcome !== 'taken') return outcome;
    if (!isClosed) this.#section = 'abort-message';
    // The process's own copy of a sanitizer's report is the whole one.
    if (!this.draft.facts.memoryError?.stacks.length) this.#readMemoryHeading(abortMessage);
    return outcome;
  }

  #readMemoryHeading(text: string): void {
    this.#memory ??= MemoryLines.open(text, this.draft);
  }

  #readAbortDetail({ text }: Line): Outcome {
    const { facts } = this.draft;
    if (this.#readFrame(text)) return 'taken';
    if (END_OF_FRAMES.test(text) || text === '') return this.#readOther(text);
    const isLast = /['’]$/.test(text);
    if (isLast) this.#section = 'header';
    const detail = isLast ? text.slice(0, -1) : text;
    if (this.#memory) this.#memory.read(detail);
    else if (!facts.memoryError?.stacks.length) this.#readMemoryHeading(detail);
    this.draft.addAbortDetail(detail);
    return 'taken';
  }

  #readBacktraceHeading(): Outcome {
    // Frames above the heading were quoted by the abort message.
    if (!this.#seen.has('backtrace') && this.#seen.has('abort')) this.#lastIndex = -1;
    if (this.#lastIndex >= 0) return 'over';
    this.#seen.add('backtrace');
    this.#section = 'frames';
    this.#memory?.endStack();
    return 'taken';
  }

  #readRegisters(text: string): Outcome {
    if (this.#section === 'abort-message') this.#section = 'header';
    if (this.#section !== 'header') return 'ignored';
    this.draft.state({ stackPointer: parseStackPointer(text) });
    return 'taken';
  }

  #readFrame(text: string): Outcome | undefined {
    if (this.#section === 'rest') return undefined;
    const { facts } = this.draft;
    const frame = parseNativeFrame(text);
    if (frame?.index === undefined) return undefined;
    const { index } = frame;
    if (index < this.#lastIndex) {
      // The frames of another stack follow, and nothing says whose.
      this.#lastIndex = Infinity;
      return 'ignored';
    }
    // A log may hold each line twice. The Play Console has numbered every frame 0, and then a repeat is a recursion.
    const isUnnumbered = facts.frames?.[1]?.index === 0;
    if (text === this.#lastFrame && !isUnnumbered) return 'passed';
    if (this.#section === 'header') this.#section = 'frames';
    if (this.#seen.has('banner') || this.#seen.has('fingerprint')) this.#enlist();
    if (this.#lastIndex < 0) {
      delete this.draft.facts.frames;
      if (!this.#isListed && (index === 0 || this.#seen.has('backtrace'))) this.#scene.headless.add(this.draft);
    }
    [this.#lastIndex, this.#lastFrame] = [index, text];
    this.draft.addFrame(this.draft.facts, frame, text.length);
    return 'taken';
  }

  #readOther(text: string): Outcome {
    const { facts } = this.draft;
    const javaFrame = this.#section === 'frames' || this.#section === 'java' ? parseJavaFrame(text) : undefined;
    if (javaFrame) {
      this.draft.addFrame({ frames: (facts.javaFrames ??= []) }, javaFrame, text.length);
    } else if (text === 'java stacktrace:' && facts.kind === 'native') {
      this.#section = 'java';
    } else if (END_OF_FRAMES.test(text) || (this.#section === 'java' && text.endsWith(':'))) {
      this.#section = 'rest';
      this.#memory = undefined;
    } else if (text.startsWith('Cause:') && this.#isListed && this.draft.facts.cause === undefined) {
      const cause = text.slice('Cause:'.length).trim();
      this.draft.state({ cause: cause || undefined });
      this.#readMemoryHeading(cause);
    } else {
      return this.#section === 'rest' ? leftAside(text) : 'ignored';
    }
    return 'taken';
  }

  /** Joins the `Fatal signal` line of the same crash if there was one, and otherwise is a crash of its own. */
  #enlist(): void {
    if (this.#isListed) return;
    this.#isListed = true;
    const dump = this.draft.facts;
    const announced = this.#scene.crashes.findRecent(
      (draft) => (draft.hasFatalSignal && !draft.hasDump && agree(draft.facts, dump)) || awaitsDeath(draft, dump.pid),
    );
    if (announced) {
      announced.state(dump);
      this.draft = announced;
    } else {
      this.#scene.crashes.add(this.draft);
    }
    this.draft.hasDump = true;
  }
}
