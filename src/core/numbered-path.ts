import { writeFileSync } from 'node:fs';
import { codeOf } from './errors.js';

/** Makes the first of the numbered paths that is free, and returns it. `create` must refuse one that exists. */
export function createNumbered(
  pathOf: (number: number) => string,
  create = (path: string): void => writeFileSync(path, '', { flag: 'wx' }),
): string {
  for (let number = 1; ; number++) {
    try {
      create(pathOf(number));
      return pathOf(number);
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    }
  }
}
