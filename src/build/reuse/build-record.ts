// What the last run of a Maven or Gradle build read, made and answered.
import { mkdirSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { readCached, writeCached } from '../../core/cache.js';
import { cachePath, ifPossible } from '../../core/cache/disk.js';
import type { BuiltProject } from '../built-project.js';
import type { Footprint } from './footprint.js';
import type { Stamps } from './stamps.js';

const KIND = 'builds';

export interface BuildRecord {
  /** Stands for the JDK and the environment. */
  setup: string;
  footprint: Footprint;
  /** The project's files as they were before the build, so that an edit during it shows as a change. */
  inputs: Stamps;
  elsewhere: Stamps;
  outputs: Stamps;
  /** Both are absent unless the build succeeded. */
  project?: BuiltProject;
  finishedAt?: number;
}

export function readRecord(key: string): BuildRecord | undefined {
  const stored = readCached(KIND, key);
  return stored && (deserialize(stored) as BuildRecord);
}

export function writeRecord(key: string, record: BuildRecord): void {
  // The tests' properties and variables may be secrets.
  ifPossible(() => {
    mkdirSync(cachePath(), { recursive: true });
    mkdirSync(cachePath(KIND), { mode: 0o700 });
  });
  writeCached(KIND, key, serialize(record));
}
