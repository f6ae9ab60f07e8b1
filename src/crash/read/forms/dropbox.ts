// An entry of DropBox, from `dumpsys dropbox --print` or its own file: a header, and then an exception. One with a
// tombstone or a thread dump is left to those forms.
import { Draft, type DraftList } from '../draft.js';
import { leftAside, STARTS_AFRESH, type Form, type Line, type Outcome, type Report } from '../form.js';
import { JavaTrace, parseThrowable } from '../java-trace.js';

/** The time before it goes as a log's does. */
const ENTRY = /^(\w{1,60}) \((?:compressed )?text, \d{1,12} bytes\)$/;

export const dropBox: Form = {
  atStart: /(?:\d{4}-\d\d-\d\d [\d:.]{8,12} )?[a-zA-Z]\w{0,60} \((?:compressed )?text, /,
  atHeading({ text }, { crashes }) {
    const tag = ENTRY.exec(text)?.[1];
    if (tag === undefined) return undefined;
    // Others, such as StrictMode's, hold a trace although nothing crashed.
    return new Entry(tag.endsWith('_crash') ? crashes : undefined);
  },
  atFragment(line, { headless }, open) {
    if (open || line.writer.tag !== undefined || !/^Process: [\w.:]{1,200}$/.test(line.text)) return undefined;
    const entry = new Entry(headless);
    entry.read(line);
    return entry;
  },
};

class Entry implements Report {
  readonly draft = new Draft('java');
  readonly #list: DraftList | undefined;
  #trace: JavaTrace | undefined;

  constructor(list: DraftList | undefined) {
    this.#list = list;
  }

  read(line: Line): Outcome {
    const { text } = line;
    if (STARTS_AFRESH.test(text)) return 'over';
    if (this.#trace) return this.#trace.read(line);
    const [, key, value] = /^(Process|PID): (\S{1,200})$/.exec(text) ?? [];
    if (key) {
      this.draft.state(key === 'PID' ? { pid: Number(value) || undefined } : { process: value });
      return 'taken';
    }
    if (!parseThrowable(text)) return leftAside(text);
    if (this.#list === undefined) return 'passed';
    this.#list.add(this.draft);
    return (this.#trace = new JavaTrace(this.draft, line)).read(line);
  }
}
