import { UserError } from '../core/errors.js';
import { visibleMessage } from '../report/visible-text.js';

/** What happened and what to do next; for a bug, the stack trace. */
export function errorText(error: unknown): string {
  if (!(error instanceof UserError)) {
    const trace = error instanceof Error ? error.stack : error;
    return `internal error, which is a bug in artrun: ${visibleMessage(String(trace))}`;
  }
  const hint = error.hint ? `\n${visibleMessage(error.hint).replace(/^|(?<=\n)/g, '  ')}` : '';
  return `error: ${visibleMessage(error.message)}${hint}`;
}
