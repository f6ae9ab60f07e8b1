// What a Maven or Gradle build leaves for the rest of a build.
import type { DeviceTestSettings, TestSettings } from '../inputs/test-settings.js';
import type { ZipEntries } from './zip-writer.js';

/** What explains the crashes of a build, under the names of the options that take them. */
export interface DebugFiles {
  mapping: string[];
  symbols: string[];
}

/** A class folder, jar, AAR, APK or DEX file on the class path. */
export interface ClassPathEntry {
  path: string;
  holdsTests: boolean;
}

/** By class folder, the classes that take the place of its own. */
export type EditedClasses = Map<string, ZipEntries>;

/** What a Maven or Gradle build has made. */
export interface BuiltProject {
  entries: ClassPathEntry[];
  tests?: TestSettings[];
  deviceTests?: DeviceTestSettings[];
  edited?: EditedClasses;
  debugFiles?: DebugFiles;
  watchPaths: string[];
}
