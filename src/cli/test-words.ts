// The words of `artrun test FooTest`, which are patterns of --filter.
import { basename } from 'node:path';
import { UserError } from '../core/errors.js';

const SOURCE = /\.(java|kt|groovy|scala)$/;
const INPUT = /^\.+$|[\\/]|\.(apk|jar|aar|dex|xml|gradle|kts)$/;

/** A source file, as a shell completes it, stands for the class of its name. */
export function filterFor(word: string): string {
  if (SOURCE.test(word)) return basename(word).replace(SOURCE, '');
  if (!INPUT.test(word)) return word;
  throw new UserError(
    `unexpected argument: ${word}`,
    'a word by itself names tests; an input goes after --apk, --src, --classpath, --maven or --gradle',
  );
}
