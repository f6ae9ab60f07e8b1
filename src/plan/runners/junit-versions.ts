// The versions of JUnit that `spec` and the shortcuts have been compared with. DEX names no version, so its code tells.
import { unique } from '../../core/collections.js';
import { memoize } from '../../core/memoize.js';
import type { ClassPath } from '../../dex/class-path.js';
import { stringsOf } from '../../dex/references.js';
import type { Decline } from '../test-tree.js';

/** One release of each minor version, which the long tests go through. */
export const COMPARED = {
  junit4: ['4.12', '4.13.2'],
  jupiter: ['5.8.2', '5.9.3', '5.10.5', '5.11.4', '5.12.2', '5.13.4', '5.14.1', '6.0.3', '6.1.3'],
};

const API = 'org.apiguardian.api.API';

function minorOf(version: string): string {
  return version.split('.').slice(0, 2).join('.');
}

/** Every release marks what it adds or changes with `@API(since = …)`. */
export const uncomparedJupiter = memoize((classPath: ClassPath): Decline | undefined => {
  if (!classPath.has('org.junit.jupiter.api.Test')) return undefined;
  if (!classPath.has('org.junit.jupiter.api.ClassOrderer')) return 'its JUnit is older than 5.8';
  const known = new Set(COMPARED.jupiter.map(minorOf));
  const isLater = (minor: string): boolean =>
    /^\d+\.\d+$/.test(minor) && !known.has(minor) && !/^([0-4]\.|5\.[0-7]$)/.test(minor);
  const classes = classPath.classes.filter(({ name }) => name.startsWith('org.junit.jupiter.'));
  // Reading all of their annotations would slow every first run, and a version has to be among the strings.
  const numbers = unique(classes.map(({ origin }) => origin.dex)).flatMap((dex) => dex.stringsBetween('1', ':'));
  if (!numbers.map(minorOf).some(isLater)) return undefined;
  const later = classes
    .flatMap(({ annotations }) => annotations.runtime.find(({ type }) => type === API)?.string('since') ?? [])
    .map(minorOf)
    .find(isLater);
  return later && `its JUnit is ${later} or later, which artrun has not been compared with`;
});

export const uncomparedJUnit4 = memoize((classPath: ClassPath): Decline | undefined => {
  const id = classPath.find('junit.runner.Version')?.methods.find(({ name }) => name === 'id');
  if (!id?.codeOffset) return undefined;
  const version = stringsOf(id).at(-1) ?? '';
  const isKnown = COMPARED.junit4.map(minorOf).includes(minorOf(version));
  return isKnown ? undefined : `its JUnit is ${version}, which artrun has not been compared with`;
});
