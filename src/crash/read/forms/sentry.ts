// A native crash from Sentry: the raw report, which is laid out as Apple's are, or the page. Its exceptions are bare traces.
import { Draft, type DraftList } from '../draft.js';
import { leftAside, type Form, type Line, type Outcome, type Report } from '../form.js';
import { parseJavaFrame } from '../java-trace.js';
import { parseColumnFrame, parseFunction } from '../native-lines.js';

const HEADING = /^Exception Type: {1,8}\w{1,30} \((SIG[A-Z]{2,8})\)|^(SIG[A-Z]{2,8})(?:: [A-Z][\w ]{1,40})?$/;
const CRASHED = /^Thread \d{1,9} Crashed:/;
const THREAD_NAME = /^Thread \d{1,9} name: {0,4}(.*)/;

export const sentry: Form = {
  atStart: /Exception Type: |SIG[A-Z]{2,8}(?:: |$)|Thread \d{1,9} Crashed:/,
  atHeading({ text, writer }, { crashes }, open) {
    const heading = HEADING.exec(text);
    const isFragment = CRASHED.test(text) && !(open instanceof SentryReport && !open.draft.facts.frames);
    if (writer.tag !== undefined || (!heading && !isFragment)) return undefined;
    const signal = heading?.[1] ?? heading?.[2];
    // A signal's name alone may be anything, until a frame follows.
    const report = new SentryReport(heading?.[1] === undefined, crashes);
    report.draft.state({ signal });
    return report;
  },
};

class SentryReport implements Report {
  readonly draft = new Draft('native');
  readonly #list: DraftList;
  #isInCrashedThread: boolean;
  #threadName: string | undefined;

  constructor(startsWithFrames: boolean, list: DraftList) {
    this.#isInCrashedThread = startsWithFrames;
    this.#list = list;
    if (!startsWithFrames) list.add(this.draft);
  }

  read({ text }: Line): Outcome {
    if (/^(?:Thread \d{1,9}\b|Binary Images:)/.test(text)) {
      this.#isInCrashedThread = CRASHED.test(text);
      if (this.#isInCrashedThread) this.draft.state({ threadName: this.#threadName });
      this.#threadName = THREAD_NAME.exec(text)?.[1];
      return 'taken';
    }
    if (!this.#isInCrashedThread) return leftAside(text);
    const { facts } = this.draft;
    const native = parseColumnFrame(text) ?? parseRawFrame(text);
    const frame = native ? { ...native, index: facts.frames?.length ?? 0 } : parseJavaFrame(text);
    if (frame === undefined) return 'ignored';
    this.#list.add(this.draft);
    this.draft.addFrame(facts, frame, text.length);
    return 'taken';
  }
}

/** `at function(file.cc:3)`, with no library. */
function parseRawFrame(text: string): ReturnType<typeof parseFunction> | undefined {
  return /^at (?![\w$]{1,200}\.[\w$])\S/.test(text) ? parseFunction(text.slice('at '.length)) : undefined;
}
