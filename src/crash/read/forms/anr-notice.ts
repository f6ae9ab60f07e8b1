// What the log says of an ANR: the process and the reason, but no thread.
import { analyzeHang } from '../../diagnose/hang.js';
import { Draft } from '../draft.js';
import type { Form } from '../form.js';

/** The pid and the reason are among these. */
const FIRST_LINES = 6;

export const anrNotice: Form = {
  anywhere: /ANR in /,
  atHeading({ text, writer: { tag } }, { shelf, isInTombstoneLog }) {
    const process = /^ANR in ([\w.:]{1,200})(?: \(|$)/.exec(text)?.[1];
    if (process === undefined || isInTombstoneLog) return undefined;
    const facts: { pid?: number; reason?: string } = {};
    let count = 0;
    return {
      draft: new Draft('java'),
      read(line) {
        if (line.writer.tag !== tag) return 'ignored';
        const [, key, value] = /^(PID|Reason): (.*)/.exec(line.text) ?? [];
        if (key === 'PID') facts.pid = Number(value) || undefined;
        else if (key) facts.reason = value;
        else return ++count > FIRST_LINES ? 'over' : 'ignored';
        return 'taken';
      },
      end() {
        if (facts.pid ?? facts.reason) shelf.addHang({ process, ...facts, ...analyzeHang([]) });
      },
    };
  },
};
