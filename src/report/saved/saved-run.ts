// Finds saved runs, and reads each through once to learn what it holds.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { UserError } from '../../core/errors.js';
import { withModule } from '../../core/test-id.js';
import type { ClassStarted, RunFinished, RunStarted } from '../../events/events.js';
import { EVENT_LOG_FILE } from '../../events/log-format.js';
import { readEventLog } from '../../events/log-reader.js';

const MAX_FOLDER_DEPTH = 8;

export interface SavedRun {
  file: string;
  folder: string;
  started?: RunStarted;
  finished?: RunFinished;
  /** How many events the log had. That of a live run may grow. */
  events: number;
  results: number;
  /** The time of the last event that has one. */
  lastAt: number;
  serials: Set<string>;
  classNames: Set<string>;
  /** By device and lane, the classes that were running when the log ended. */
  unfinished: Map<string, ClassStarted>;
}

/** Each path is an event log, a run's folder, or a folder with runs somewhere below it. */
export async function findSavedRuns(paths: string[]): Promise<SavedRun[]> {
  if (paths.length === 0) throw new UserError('no run was named', "name a run's --out folder");
  const files = new Map(paths.flatMap(logsAt).map((file) => [realpathSync(file), file]));
  const runs: SavedRun[] = [];
  for (const file of files.values()) runs.push(await survey(file));
  return runs;
}

function logsAt(path: string): string[] {
  const hint = "name a run's --out folder, or a folder in .artrun/runs";
  if (!existsSync(path)) throw new UserError(`${path} does not exist`, hint);
  if (!statSync(path).isDirectory()) return [path];
  if (existsSync(join(path, EVENT_LOG_FILE))) return [join(path, EVENT_LOG_FILE)];
  const ignore = ['**/node_modules', '**/.git'];
  const found = globSync(`**/${EVENT_LOG_FILE}`, { cwd: path, dot: true, deep: MAX_FOLDER_DEPTH, ignore });
  if (found.length === 0) throw new UserError(`${path} holds no saved run (no ${EVENT_LOG_FILE})`, hint);
  return found.sort(new Intl.Collator('en', { numeric: true }).compare).map((file) => join(path, file));
}

async function survey(file: string): Promise<SavedRun> {
  const run: SavedRun = {
    file,
    folder: dirname(file),
    events: 0,
    results: 0,
    lastAt: 0,
    serials: new Set(),
    classNames: new Set(),
    unfinished: new Map(),
  };
  await readEventLog(file, (event) => {
    run.events++;
    if ('at' in event) run.lastAt = Math.max(run.lastAt, event.at);
    if (event.type === 'run-started') run.started = event;
    else if (event.type === 'run-finished') run.finished = event;
    else if (event.type === 'device-joined') run.serials.add(event.device.serial);
    else if (event.type === 'class-started') run.unfinished.set(`${event.lane} ${event.device}`, event);
    else if (event.type === 'class-finished') run.unfinished.delete(`${event.lane} ${event.device}`);
    else if (event.type === 'test-finished') {
      run.results++;
      run.classNames.add(withModule(event.result.className, event.result));
      if (event.result.device !== undefined) run.serials.add(event.result.device);
    }
  });
  return run;
}
