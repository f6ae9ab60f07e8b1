// An exception from Crashlytics. The download lists the other threads after it; the page has each message on its own line.
import { Draft } from '../draft.js';
import { looksLikeFrame, type Form, type Line, type Outcome, type Report } from '../form.js';
import { JavaTrace, parseAnyJavaFrame, parseThrowable } from '../java-trace.js';

const HEADING = /^(?:Fatal|Non-fatal) Exception: /;

export const crashlyticsJava: Form = {
  anywhere: /atal Exception: /,
  atHeading(line, { crashes }) {
    const named = HEADING.test(line.text) ? line.text.replace(HEADING, '') : '';
    // R8 may have moved the class out of its package.
    const throwable = parseThrowable(named) ?? (/^[\w$]{1,8}(?::|$)/.test(named) ? minified(named) : undefined);
    if (throwable === undefined) return undefined;
    const draft = new Draft('java');
    draft.state({ ...line.ids, ...throwable });
    crashes.add(draft);
    return new CrashlyticsTrace(draft, line);
  },
};

function minified(named: string): { exception?: string; message?: string } {
  const [exception = ''] = named.split(':', 1);
  return { exception, message: named.slice(exception.length + 1).trim() || undefined };
}

class CrashlyticsTrace implements Report {
  readonly draft: Draft;
  readonly #trace: JavaTrace;
  #isAfterBlank = false;
  #isInOtherThreads = false;

  constructor(draft: Draft, heading: Line) {
    this.draft = draft;
    this.#trace = new JavaTrace(draft, heading);
  }

  read(line: Line): Outcome {
    const { text } = line;
    const isAfterBlank = this.#isAfterBlank;
    this.#isAfterBlank = text === '';
    if (text === '') return 'ignored';
    const isFrame = looksLikeFrame(text) || parseAnyJavaFrame(text) !== undefined;
    const isCause = text.startsWith('Caused by');
    const { headed } = this.#trace;
    if (!isFrame && !isCause && !headed && (isAfterBlank || text.endsWith(':'))) this.#isInOtherThreads = true;
    if (this.#isInOtherThreads && !isCause) return isFrame || text.endsWith(':') ? 'passed' : 'ignored';
    this.#isInOtherThreads = false;
    if (headed && headed.message === undefined && !isFrame && !isCause && this.draft.reserve(text.length)) {
      headed.message = text;
      return 'taken';
    }
    return this.#trace.read(line);
  }
}
