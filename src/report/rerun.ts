import { hostCommand } from '../core/shell-quote.js';
import { withoutCaseIndex } from '../core/test-id.js';
import type { TestResult } from '../events/events.js';

/** `words` are those of `run-started`. The test's own module takes the place of any that they name. */
export function rerunCommand(words: string[], { unit, className, name, scope, module }: TestResult): string {
  const selected = `${unit ?? className}${scope ? '' : `#${withoutCaseIndex(name)}`}`;
  if (module === undefined) return hostCommand([...words, '--class', selected]);
  const others = words.filter((word, index) => !/^--module(=|$)/.test(word) && words[index - 1] !== '--module');
  return hostCommand([...others, '--module', module, '--class', selected]);
}
