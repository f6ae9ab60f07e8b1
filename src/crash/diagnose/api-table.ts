// The API level at which each class and member came to Android. templates/android-api/README.md has its source.
import { readFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';
import { packageFile } from '../../core/package-root.js';

export const API_TABLE_FILE = packageFile('templates', 'android-api', 'levels.txt.br');

/** The table has every class, and the members of those that a JVM or a library has too. */
export const LISTED_MEMBERS = /^(?:javax?|org)\./;

let membersByClass: Map<string, string> | undefined;

/**
 * Undefined if no level's public API has it. A member, which may be inherited, is a field's name, or a method's with
 * its descriptor.
 */
export function apiLevelOf(className: string, member = ''): number | undefined {
  const members = (membersByClass ??= readTable()).get(className) ?? '';
  const start = members.indexOf(` ${member}=`);
  return start < 0 ? undefined : parseInt(members.slice(start + ` ${member}=`.length));
}

function readTable(): Map<string, string> {
  const lines = brotliDecompressSync(readFileSync(API_TABLE_FILE)).toString().split('\n');
  return new Map(lines.map((line) => [line.slice(0, line.indexOf(' ')), line]));
}
