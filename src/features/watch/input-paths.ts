// What watch mode can tell of the inputs before a build has named them.
import { basename, delimiter, dirname, resolve } from 'node:path';
import { globSync } from 'tinyglobby';
import { isFolder } from '../../build/files.js';
import { parseTransfer } from '../../device/transfer.js';
import type { RunOptions } from '../../run/options.js';

export function givenPaths({ apk, src, classpath, push }: RunOptions): string[] {
  const entries = classpath.flatMap((list) => list.split(delimiter));
  return [
    ...apk,
    ...src,
    ...entries.map((path) => (basename(path) === '*' ? dirname(path) : path)),
    ...push.map((value) => parseTransfer('push', value).host),
  ];
}

/** For a Maven or Gradle build that fails before it can say where its sources are. */
export function likelyProjectPaths({ maven, gradle }: RunOptions): string[] {
  const search = { absolute: true, onlyFiles: false, expandDirectories: false, deep: 4 };
  const ignore = ['**/{build,target,node_modules}/**', '**/src/*/**'];
  return [...maven, ...gradle]
    .map((path) => (isFolder(path) ? path : dirname(path)))
    .flatMap((cwd) => globSync('**/{src,pom.xml,*.gradle,*.gradle.kts}', { ...search, cwd, ignore }))
    .map((path) => resolve(path));
}

export function pulledPaths(options: RunOptions): string[] {
  return options.pull.map((value) => parseTransfer('pull', value).host);
}
