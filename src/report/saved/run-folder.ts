// The folder that keeps a run's events, log and crash reports.
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { rmSync, statSync, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UserError } from '../../core/errors.js';
import { createNumbered } from '../../core/numbered-path.js';
import { COVERAGE_DATA_FILE, CRASH_FOLDER, CRASH_MARK, EVENT_LOG_FILE } from '../../events/log-format.js';
import { LOGCAT_FILES, MEASURED_FILE, TEST_OUTPUT_FOLDER } from '../../events/log-format.js';
import { FORMATS, inTheWay, isOfFormat, removeFiles } from '../../events/own-files.js';
import { LOCK_FILE, lockRunFolder, processUsing } from './run-lock.js';

const KEPT_RUNS = 20;
/** Pruning waits for this many runs too many, so that most runs do none. */
const PRUNING_SLACK = 5;

/** Returns a folder that holds nothing of an earlier run, and is in use until its `EventLogReporter` closes. */
export function prepareRunFolder(out: string | undefined, projectFolder: string): string {
  const home = join(projectFolder, '.artrun');
  try {
    return out === undefined ? makeNumberedFolder(home) : reuseFolder(out);
  } catch (error) {
    throw error instanceof UserError ? error : unwritableRunFolder(out ?? home, error);
  }
}

export function unwritableRunFolder(folder: string, cause: unknown): UserError {
  return new UserError(`cannot save the run in ${folder} (${messageOf(cause)})`, 'give --out a writable folder');
}

/** Saves `text` as the next free `crashes/N.txt`, and returns its path. */
export function saveCrashReport(folder: string, text: string): string {
  const crashes = join(folder, CRASH_FOLDER);
  try {
    mkdirSync(crashes, { recursive: true });
    const write = (file: string): void => writeFileSync(file, `${CRASH_MARK}\n${text}`, { flag: 'wx' });
    return createNumbered((number) => join(crashes, `${number}.txt`), write);
  } catch (error) {
    throw unwritableRunFolder(folder, error);
  }
}

function makeNumberedFolder(home: string): string {
  const runs = join(home, 'runs');
  mkdirSync(runs, { recursive: true });
  if (!existsSync(join(home, '.gitignore'))) writeFileSync(join(home, '.gitignore'), '*\n');
  const newestFirst = readdirSync(runs)
    .filter((name) => /^[1-9]\d{0,11}$/.test(name))
    .map(Number)
    .sort((a, b) => b - a);
  // Another run may take a number first.
  const folder = createNumbered((step) => join(runs, String((newestFirst[0] ?? 0) + step)), mkdirSync);
  lockRunFolder(folder);
  if (newestFirst.length >= KEPT_RUNS + PRUNING_SLACK) {
    for (const old of newestFirst.slice(KEPT_RUNS - 1)) prune(join(runs, String(old)));
  }
  return folder;
}

function prune(folder: string): void {
  try {
    if (processUsing(folder) === undefined) rmSync(folder, { recursive: true, force: true });
  } catch {
    // An old run that is open elsewhere, or that root wrote, is no reason to stop this one.
  }
}

function reuseFolder(folder: string): string {
  mkdirSync(folder, { recursive: true });
  const pid = processUsing(folder);
  if (pid !== undefined && pid !== process.pid) {
    throw new UserError(
      `another run (process ${pid}) is writing to ${folder}`,
      `give each run its own --out, or delete ${join(folder, LOCK_FILE)} if that run is over`,
    );
  }
  const events = join(folder, EVENT_LOG_FILE);
  const logs = LOGCAT_FILES.map((name) => join(folder, name));
  const crashes = join(folder, CRASH_FOLDER);
  const hasCrashes = statSync(crashes, { throwIfNoEntry: false })?.isDirectory() === true;
  const isOthers = (path: string, format: RegExp): boolean => isPresent(path) && !isOfFormat(path, format);
  const obstacle = [
    isOthers(events, FORMATS.events) && events,
    logs.every((log) => isOthers(log, FORMATS.logcat)) && logs.join(' and '),
    isPresent(crashes) && !hasCrashes && crashes,
    isOthers(join(folder, COVERAGE_DATA_FILE), FORMATS.measured) && join(folder, COVERAGE_DATA_FILE),
  ].find(Boolean);
  if (obstacle) throw inTheWay(obstacle, '--out', 'folder');

  lockRunFolder(folder);
  const testOutput = join(folder, TEST_OUTPUT_FOLDER);
  if (isPresent(testOutput) && isPresent(events)) removeFiles(testOutput, testOutputIn(events));
  removeIfOwn(events, FORMATS.events);
  for (const log of logs) removeIfOwn(log, FORMATS.logcat);
  for (const name of readdirSync(folder))
    if (MEASURED_FILE.test(name)) removeIfOwn(join(folder, name), FORMATS.measured);
  for (const name of hasCrashes ? readdirSync(crashes) : []) {
    if (/^\d+\.txt$/.test(name)) removeIfOwn(join(crashes, name), FORMATS.crash);
  }
  return folder;
}

/** The files that tests wrote have no mark, but the log names them. */
function testOutputIn(events: string): string[] {
  const lines = readFileSync(events, 'utf8').match(/^\{"type":"test-output".*\]\}$/gm) ?? [];
  return lines.flatMap((line) => (JSON.parse(line) as { files: string[] }).files);
}

function isPresent(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

function removeIfOwn(path: string, format: RegExp): void {
  if (isOfFormat(path, format)) unlinkSync(path);
}
