import { emitKeypressEvents, type Key } from 'node:readline';
import type { Console } from '../../report/terminal/console.js';

export const KEYS_HELP = 'a: all   f: failed   p: filter   Enter: again   q: quit';

export type Request =
  | { type: 'all' | 'failed' | 'again' | 'quit' | 'interrupt' }
  /** An empty pattern removes the filter. */
  | { type: 'filter'; pattern: string };

const REQUESTS = new Map<string, Request>([
  ['a', { type: 'all' }],
  ['f', { type: 'failed' }],
  ['return', { type: 'again' }],
  ['q', { type: 'quit' }],
]);

/** Reads single keys from stdin, which may be a pipe. Returns the function that stops it. */
export function readKeys(console: Console, onRequest: (request: Request) => void): () => void {
  const { stdin } = process;
  let pattern: string | undefined;
  const onKey = (text: string | undefined, { name = '', ctrl }: Key): void => {
    if (ctrl && name === 'c') return onRequest({ type: 'interrupt' });
    if (pattern === undefined) {
      const request = REQUESTS.get(name);
      if (request) return onRequest(request);
      if (name !== 'p' && name !== 't' && text !== '/') return;
      pattern = '';
    } else if (name === 'return' || name === 'enter' || name === 'escape') {
      const entered = pattern;
      pattern = undefined;
      console.status([]);
      return name === 'escape' ? undefined : onRequest({ type: 'filter', pattern: entered.trim() });
    } else if (name === 'backspace') pattern = pattern.slice(0, -1);
    else if (!ctrl) pattern += text ?? '';
    console.status([`filter, such as *Spec*.test1*: ${pattern}`]);
  };
  emitKeypressEvents(stdin);
  if (stdin.isTTY) stdin.setRawMode(true);
  stdin.on('keypress', onKey).resume();
  return () => {
    if (stdin.isTTY) stdin.setRawMode(false);
    stdin.off('keypress', onKey).pause();
  };
}
