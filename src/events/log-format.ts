// What the writer and the reader of a run's folder agree on. docs/reports.md describes the format.
import type { RunEvent } from './events.js';
import type { PackedPasses } from './passes.js';

export const EVENT_LOG_FILE = 'events.jsonl';
export const EVENT_LOG_FORMAT = 'artrun-events';
export const EVENT_LOG_VERSION = 2;
export const CRASH_FOLDER = 'crashes';
export const TEST_OUTPUT_FOLDER = 'artrun-output';
/** Starts the names of traces and heap dumps. */
export const MEASURED_PREFIX = 'artrun-';
export const COVERAGE_DATA_FILE = 'artrun-coverage.zip';
export const MEASURED_FILE = /^artrun-(coverage\.zip|profile(-\d+)?\.trace|heap-.+\.hprof)$/;

/** How each kind of file starts, which is how artrun tells its own from the user's. */
export const EVENT_LOG_MARK = `{"format":"${EVENT_LOG_FORMAT}"`;
export const LOGCAT_MARK = '--------- log of an artrun run';
export const CRASH_MARK = '--------- crash report saved by artrun';

/** The second name serves where the user keeps a logcat.txt of their own, as CI jobs often do. */
export const LOGCAT_FILES = ['logcat.txt', 'artrun-logcat.txt'] as const;

/** A shard's fingerprint is a hash of each, joined with `-`. */
export const FINGERPRINT_PARTS = ['code', 'selection', 'resources', 'files', 'settings'] as const;

/** Events that matter only while the run is on. */
const UNSAVED_TYPES = ['progress', 'test-running', 'live-log', 'live-output'] as const;
export type SavedType = Exclude<RunEvent['type'], (typeof UNSAVED_TYPES)[number]> | PackedPasses['type'];

export function isSaved(event: RunEvent): boolean {
  return !(UNSAVED_TYPES as readonly string[]).includes(event.type);
}
