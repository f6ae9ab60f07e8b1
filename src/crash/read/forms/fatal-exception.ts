// An uncaught exception in the log.
import { Draft } from '../draft.js';
import type { Form } from '../form.js';
import { JavaTrace } from '../java-trace.js';
import { agree } from '../native-lines.js';

const HEADING = /^(?:\*\*\* |!@\*\*\* )?FATAL EXCEPTION(?: IN SYSTEM PROCESS)?(?::|$)/;

export const fatalException: Form = {
  anywhere: /FATAL EXCEPTION/,
  atHeading(line, { crashes, isInTombstoneLog }) {
    const heading = HEADING.exec(line.text)?.[0];
    if (heading === undefined) return undefined;
    const isRepeat = ({ facts }: Draft): boolean => facts.kind === 'java' && agree(facts, line.ids);
    const draft = new Draft('java');
    draft.state({ ...line.ids, threadName: line.text.slice(heading.length).trim() || undefined });
    if (!(isInTombstoneLog && crashes.findRecent(isRepeat))) crashes.add(draft);
    return new JavaTrace(draft, line);
  },
};
