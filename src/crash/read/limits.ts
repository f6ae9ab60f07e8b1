// What bounds the reader's memory, whatever the size of its input. docs/crash-reports.md states each.

export const MAX_LINE_CHARS = 16_384;
export const MAX_CRASHES = 5000;
/** The report text that is kept for one crash and for all. A frame counts as at least MIN_FRAME_CHARS. */
export const MAX_CRASH_CHARS = 2_000_000;
export const MAX_TOTAL_CHARS = 4_000_000;
export const MIN_FRAME_CHARS = 120;
export const MAX_ABORT_LINES = 40;
export const MAX_CAUSES = 50;
/** Reports that are being written at once. */
export const MAX_OPEN_REPORTS = 64;
/** A report is over when this many lines in a row add nothing to any. */
export const MAX_GAP_LINES = 20_000;
export const MAX_PROTO_BYTES = 32 * 1024 ** 2;
export const MAX_JSON_DEPTH = 64;
export const MAX_JSON_MESSAGE_CHARS = 1_000_000;
export const MAX_MEMORY_STACKS = 8;
/** A trace with no heading of a crash is looked for only this far into a file, or after another report. */
export const HEAD_LINES = 500;
export const MAX_THREADS = 2000;
export const MAX_THREAD_FRAMES = 100;
export const MAX_HANGS = 500;
/** Of an archive or folder, with the archives in it. */
export const MAX_FILES = 20_000;
export const MAX_UNPACKED_BYTES = 4 * 1024 ** 3;
/** No log packs this well, so past the first bytes such a file is refused without being unpacked. */
export const MAX_PACKING = { ratio: 500, afterBytes: 32 * 1024 ** 2 };
