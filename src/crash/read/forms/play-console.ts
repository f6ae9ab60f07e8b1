// An exception from the Play Console. Its native traces are parts of a tombstone, and its ANRs thread dumps.
import { Draft } from '../draft.js';
import type { Form } from '../form.js';
import { JavaTrace, parseThrowable } from '../java-trace.js';

/** The second is a JVM's own, as on a host. */
const HEADING = /^Exception (?:in thread "(.{0,200}?)" )?/;

export const playConsole: Form = {
  atStart: /Exception /,
  atHeading(line, { crashes }) {
    const heading = line.writer.tag === undefined ? HEADING.exec(line.text) : null;
    const throwable = heading && parseThrowable(line.text.slice(heading[0].length));
    if (!throwable) return undefined;
    const draft = new Draft('java');
    draft.state({ ...throwable, threadName: heading[1] });
    crashes.add(draft);
    return new JavaTrace(draft, line);
  },
};
