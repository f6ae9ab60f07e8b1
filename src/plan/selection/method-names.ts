// The method half of `Name#method`: `adds` takes every overload, `adds(int)` one, and `adds[2]` the whole method.
import { withoutCaseIndex } from '../../core/test-id.js';
import { innermostName } from '../junit-names.js';
import type { Test } from '../test-tree.js';

export function methodMatcher(text: string): (test: Pick<Test, 'method'>) => boolean {
  const whole = withoutCaseIndex(text);
  const [, name, list] = /^(.*)\(([^()]*)\)$/s.exec(whole) ?? [];
  const types = list?.trim() ? list.split(',').map((type) => type.trim().replace(/\.\.\.$/, '[]')) : [];
  return ({ method }) => {
    if (method === undefined) return false;
    // A Kotlin name can itself end in parentheses.
    if (method.name === text || method.name === whole) return true;
    return (
      method.name === name &&
      method.parameters.length === types.length &&
      method.parameters.every((type, index) => isSpelling(types[index] ?? '', type))
    );
  };
}

function isSpelling(text: string, type: string): boolean {
  return (
    text === type ||
    text === innermostName(type) ||
    `.${type.replaceAll('$', '.')}`.endsWith(`.${text.replaceAll('$', '.')}`)
  );
}
