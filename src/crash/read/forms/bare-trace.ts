// A Java trace with no heading, as from Sentry, the older Play Console, or a log whose first lines were not copied.
import { Draft, type DraftList } from '../draft.js';
import type { Form, Line, Outcome, Report } from '../form.js';
import { JavaTrace, parseJavaFrame, parseThrowable } from '../java-trace.js';

const THROWABLE_NAME = /(?:Exception|Error|Throwable)$/;

export const bareTrace: Form = {
  atFragment(line, { headless, isInTombstoneLog }, open) {
    // Under any other tag, it was caught and logged.
    const { pid, tag } = line.writer;
    if (isInTombstoneLog || (tag !== 'AndroidRuntime' && (tag ?? pid) !== undefined)) return undefined;
    const text = line.text.replace(/^Caused by:? /, '');
    const throwable = parseThrowable(text);
    if (throwable === undefined)
      return !open && parseJavaFrame(text) ? new BareTrace({ ...line, text }, headless) : undefined;
    const { exception = '', frames, kind } = open?.draft.facts ?? {};
    const isInMessage = kind === 'java' && !frames && (THROWABLE_NAME.test(exception) || !(open instanceof BareTrace));
    if (open && (isInMessage || !THROWABLE_NAME.test(throwable.exception ?? ''))) return undefined;
    return new BareTrace({ ...line, text }, headless);
  },
};

/** It counts from its first frame on, since many a line looks like an exception's name. */
class BareTrace implements Report {
  readonly draft = new Draft('java');
  readonly #trace: JavaTrace;
  readonly #list: DraftList;

  constructor(first: Line, list: DraftList) {
    this.draft.state(first.ids);
    this.#trace = new JavaTrace(this.draft, first);
    this.#list = list;
    this.read(first);
  }

  read(line: Line): Outcome {
    const outcome = this.#trace.read(line);
    const { frames, causedBy } = this.draft.facts;
    if (frames ?? causedBy?.at(-1)?.frames) this.#list.add(this.draft);
    return outcome;
  }
}
