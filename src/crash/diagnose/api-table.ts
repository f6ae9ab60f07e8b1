// The API level at which each class and member came to Android. templates/android-api/README.md has its source.
import { readFileSync } from 'node:fs';
import { brotliDecompressSync } from 'node:zlib';
import { packageFile } from '../../core/package-root.js';
import { packageOf } from '../../core/test-id.js';

export const API_TABLE_FILE = packageFile('templates', 'android-api', 'levels.txt.br');

/** The table has every class, and the members of those that a JVM or a library has too. */
export const LISTED_MEMBERS = /^(?:javax?|org|sun)\./;
export const NEWEST_LEVEL = 37;

let packages: Set<string> | undefined;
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

/** Whether any level has a class in the package itself. */
export function hasPackage(name: string): boolean {
  packages ??= new Set([...(membersByClass ??= readTable()).keys()].map(packageOf));
  return packages.has(name);
}

function readTable(): Map<string, string> {
  const lines = brotliDecompressSync(readFileSync(API_TABLE_FILE)).toString().split('\n');
  return new Map(lines.map((line) => [line.slice(0, line.indexOf(' ')), line]));
}
