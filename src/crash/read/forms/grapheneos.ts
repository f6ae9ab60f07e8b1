// What GrapheneOS's crash dialog copies: a header, and then an exception, an ANR or its own layout of a tombstone.
import type { Frame } from '../../../events/crash.js';
import { analyzeHang } from '../../diagnose/hang.js';
import { Draft } from '../draft.js';
import type { Form, Line, Outcome, Report, Scene } from '../form.js';
import { JavaTrace, parseThrowable } from '../java-trace.js';
import { MemoryLines } from '../memory-lines.js';
import { endOfFile, hexAddress, parseNativeFrame, parseSignal, parseSymbol } from '../native-lines.js';

/** Users often leave out the first lines. */
const INNER_LINE = /^(?:abortMessage: |signal: \d{1,3} \(SIG\w{1,12}\), code -?\d{1,9} \(\w{1,30}\)(?:, faultAddr |$))/;

export const grapheneOs: Form = {
  atStart: /type: (?:crash|ANR)$|osVersion: |abortMessage: |signal: /,
  atHeading(line, scene, open) {
    if (line.text === 'type: ANR') return new AnrHeader(scene);
    const goesOn = open instanceof AnrHeader || (open instanceof GrapheneReport && !open.draft.facts.frames);
    const isStart =
      line.text === 'type: crash' || (!goesOn && (INNER_LINE.test(line.text) || /^osVersion: /.test(line.text)));
    if (!isStart) return undefined;
    const report = new GrapheneReport(scene);
    report.read(line);
    return report;
  },
};

/** It takes no line, since threads may follow, which make a hang of their own. */
class AnrHeader implements Report {
  readonly draft = new Draft('java');
  readonly #scene: Scene;
  readonly #facts = new Map<string, string>();

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  read({ text }: Line): Outcome {
    const [, key, value = ''] = /^(package|process|PID|Reason|Subject): (.*)/.exec(text) ?? [];
    if (key !== undefined && !this.#facts.has(key)) this.#facts.set(key, value);
    return 'ignored';
  }

  end(): void {
    const {
      package: name,
      process = name?.split(':')[0],
      PID,
      Subject,
      Reason = Subject,
    } = Object.fromEntries(this.#facts);
    if (Reason)
      this.#scene.shelf.addHang({ process, pid: Number(PID) || undefined, reason: Reason, ...analyzeHang([]) });
  }
}

class GrapheneReport implements Report {
  readonly draft = new Draft('native');
  readonly #scene: Scene;
  #isInAbortMessage = false;
  #trace: JavaTrace | undefined;
  #memory: MemoryLines | undefined;
  #stack: { frames?: Frame[] } = this.draft.facts;

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  read(line: Line): Outcome {
    if (this.#trace) return this.#trace.read(line);
    const { text } = line;
    const { facts } = this.draft;
    const [, key = '', value] = /^(\w{1,30}):(?: (.*)|$)/.exec(text) ?? [];
    const signal = key === 'signal' ? parseSignal(text) : undefined;
    const frame = parseFrame(text) ?? parseNativeFrame(text);
    if (signal && facts.signal !== undefined) return 'over';
    if (signal || key === 'abortMessage') {
      this.draft.state(signal ?? { abortMessage: value });
      this.#isInAbortMessage = !signal;
      this.#scene.crashes.add(this.draft);
    } else if (this.#isInAbortMessage && key !== 'backtrace') {
      this.draft.addAbortDetail(text);
    } else if (frame) {
      this.#scene.crashes.add(this.draft);
      this.draft.addFrame(this.#stack, { ...frame, index: this.#stack.frames?.length ?? 0 }, text.length);
    } else if (/^(?:cmdline|process|package)$/i.test(key)) {
      this.draft.state({ process: key === 'package' ? value?.split(':')[0] : value });
    } else if (key === 'threadName') {
      this.draft.state({ threadName: value });
    } else if (key === 'cause') {
      this.draft.state({ cause: facts.cause ?? value });
      this.#memory ??= MemoryLines.open(value ?? '', this.draft);
    } else if (key === 'backtrace') {
      if (facts.frames) return 'over';
      [this.#isInAbortMessage, this.#stack] = [false, facts];
    } else if (this.#memory?.read(text)) {
      this.#stack = facts.memoryError?.stacks.at(-1) ?? this.#stack;
    } else if (!this.draft.isListed && parseThrowable(text)) {
      this.draft.state({ kind: 'java' });
      this.#scene.crashes.add(this.draft);
      return (this.#trace = new JavaTrace(this.draft, line)).read(line);
    } else {
      return 'ignored';
    }
    return 'taken';
  }
}

/** `path ([symbol+decimal, ]pc HEX)` */
function parseFrame(text: string): Frame | undefined {
  const end = /(?:, |(?<=\())pc ([\da-f]{1,16})\)$/.exec(text);
  if (!end) return undefined;
  const fileEnd = endOfFile(text);
  const symbol = parseSymbol(`${text.slice(fileEnd, end.index).trimStart()})`);
  return { file: text.slice(0, fileEnd) || undefined, ...symbol, pc: hexAddress(end[1] ?? '0') };
}
