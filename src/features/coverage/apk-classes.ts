// The class files behind an APK that was instrumented elsewhere. DEX alone does not tell JaCoCo what its probes mean.
import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { UserError } from '../../core/errors.js';
import { foldersUpFrom, isFile, isFolder, labelOf } from '../../build/files.js';
import { openEntries } from '../../build/class-path/entries.js';
import { readJar } from '../../build/jar.js';

/** The Android plugin's own report leaves these out. */
const GENERATED = /(^|\/)((R|Manifest)(\$[^/]*)?|BuildConfig)\.class$/;
const TEST_SUFFIX = /(Android|Device)Test$/;

export interface AndroidOutput {
  buildFolder: string;
  /** That of the code under test. */
  variant: string;
}

/** Undefined unless the APK lies where the Android Gradle plugin put it. */
export function androidOutputOf(apk: string): AndroidOutput | undefined {
  const metadata = join(dirname(apk), 'output-metadata.json');
  const top = foldersUpFrom(apk).find((folder) => ['outputs', 'intermediates'].includes(basename(folder)));
  const variant = isFile(metadata) && /"variantName":\s*"(\w+)"/.exec(readFileSync(metadata, 'utf8'))?.[1];
  return top && variant ? { buildFolder: dirname(top), variant: variant.replace(TEST_SUFFIX, '') } : undefined;
}

/** What a plugin such as Hilt has changed comes first, then javac's, Kotlin's before and from version 9, and a multiplatform library's. */
export function classFoldersOf({ buildFolder, variant }: AndroidOutput): string[] {
  const patterns = [
    `intermediates/classes/${variant}/transform*ClassesWithAsm/dirs`,
    `intermediates/javac/${variant}/{,*/}classes`,
    `tmp/kotlin-classes/${variant}`,
    `intermediates/built_in_kotlinc/${variant}/*/classes`,
    ...(variant === 'android' ? ['classes/{kotlin,java}/android/main'] : []),
  ];
  const search = { cwd: buildFolder, onlyDirectories: true, expandDirectories: false };
  return patterns.flatMap((pattern) => globSync(pattern, search).map((folder) => join(buildFolder, folder)));
}

/** A class may come more than once. */
export async function readClasses(paths: string[]): Promise<[path: string, bytes: Buffer][]> {
  const missing = paths.find((path) => !isFile(path) && !isFolder(path));
  if (missing) throw new UserError(`no file or folder ${labelOf(missing)} for --coverage-classes`, 'check the path');
  const classes: [string, Buffer][] = [];
  for (const jar of await openEntries(paths.map((path) => ({ path, holdsTests: false })))) {
    for (const entry of (await readJar(jar)).classes) if (!GENERATED.test(entry[0])) classes.push(entry);
  }
  return classes;
}
