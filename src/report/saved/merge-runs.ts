// `artrun report`: replays saved runs as one.
import { join, win32 } from 'node:path';
import { inSeveral } from '../../core/collections.js';
import { ExitStatus, UserError } from '../../core/errors.js';
import type { Attempt, RunEvent, RunStarted } from '../../events/events.js';
import { addToTotals, emptyTotals, failsRun } from '../../events/totals.js';
import { CRASH_FOLDER, TEST_OUTPUT_FOLDER } from '../../events/log-format.js';
import { readEventLog } from '../../events/log-reader.js';
import type { Coverage, Profile } from '../../events/measured.js';
import { findGaps } from './run-gaps.js';
import { findSavedRuns, type SavedRun } from './saved-run.js';

/** Undefined if it leaves the runs as they are. */
export type MergeCoverage = (folders: string[], pendingMinimums: string[]) => Promise<Coverage | undefined>;

/** What the features make of the runs' measurements. */
export interface Mergers {
  coverage?: MergeCoverage;
  profile?(profiles: Profile[]): Profile;
}

/** Emits nothing unless every log is sound. Returns 0 only if the runs are whole and all passed, and otherwise 1. */
export async function replayRuns(
  paths: string[],
  onEvent: (event: RunEvent) => void,
  merge: Mergers = {},
): Promise<number> {
  const { runs, problems, earlyEnds } = findGaps(await findSavedRuns(paths));
  const coverage = await coverageOf(runs, merge.coverage);
  const profiles = runs.flatMap(profileOf);
  const profile = profiles.length > 0 && { profile: merge.profile?.(profiles) };
  const start = mergedStart(runs);
  const sharedSerials = inSeveral(runs.map((run) => run.serials));
  const totals = emptyTotals();
  const notices = new Set<string>();
  onEvent(start);
  for (const [index, run] of runs.entries()) {
    const shard = run.started?.shard;
    const label = shard ? `shard ${shard.index}/${shard.count}` : `run ${index + 1}`;
    const deviceName = (serial: string): string => (sharedSerials.has(serial) ? `${serial} (${label})` : serial);
    await replay(run, (event) => {
      if (event.type === 'run-started' || event.type === 'run-finished') return;
      if (event.type === 'test-finished') addToTotals(totals, event.result);
      if ((event.type === 'notice' || event.type === 'gate-failed') && runs.length > 1) {
        if (notices.has(event.message)) return; // Every shard tells the same about the selection.
        notices.add(event.message);
      }
      onEvent(relocated(event, run.folder, deviceName));
    });
  }
  for (const { folder, finished } of runs.filter((run) => run.finished?.coverage !== coverage)) {
    for (const text of finished?.coverage?.shortfalls ?? []) {
      onEvent({ type: 'notice', message: `the run in ${folder} failed: ${text}` });
    }
  }
  for (const message of problems) onEvent({ type: 'gate-failed', message });
  const isSound =
    problems.length + earlyEnds.length === 0 && runs.every((run) => run.finished?.status === ExitStatus.passed);
  const status =
    isSound && !failsRun(totals, false) && !coverage?.shortfalls.length ? ExitStatus.passed : ExitStatus.failed;
  const durationMs = runs.reduce((longest, run) => Math.max(longest, run.finished?.durationMs ?? run.lastAt), 0);
  const stopped = earlyEnds.length > 0 && { stopped: earlyEnds.join('; ') };
  onEvent({ type: 'run-finished', durationMs, totals, status, ...stopped, ...(coverage && { coverage }), ...profile });
  return status;
}

async function replay(run: SavedRun, onEvent: (event: RunEvent) => void): Promise<void> {
  let left = run.events;
  await readEventLog(run.file, (event) => {
    if (left-- > 0) onEvent(event);
  });
  for (const { className, module, device, lane } of run.unfinished.values()) {
    onEvent({
      type: 'class-finished',
      at: run.lastAt,
      className,
      ...(module !== undefined && { module }),
      device,
      lane,
    });
  }
}

function mergedStart(runs: SavedRun[]): RunStarted {
  const starts = runs.flatMap((run) => run.started ?? []);
  // Whole runs of the same classes, as on two API levels, read best as one run on each device.
  const repeatsClasses = starts.some((start) => !start.shard) && inSeveral(runs.map((run) => run.classNames)).size > 0;
  const sharedClasses = [...new Set(starts.flatMap((start) => start.sharedClasses ?? []))];
  return {
    type: 'run-started',
    startedAt: starts.map((start) => start.startedAt).sort()[0] ?? new Date().toISOString(),
    tests: starts.reduce((sum, start) => sum + start.tests, 0),
    classes: starts.reduce((sum, start) => sum + start.classes, 0),
    ...(sharedClasses.length > 0 && { sharedClasses }),
    ...(starts.length === 1 && starts[0]?.shard && { shard: starts[0].shard }),
    eachDevice: repeatsClasses || starts.some((start) => start.eachDevice),
    failOnFlaky: starts.some((start) => start.failOnFlaky),
    rerun: starts[0]?.rerun ?? ['artrun', 'test'],
  };
}

async function coverageOf(runs: SavedRun[], merge: MergeCoverage | undefined): Promise<Coverage | undefined> {
  const pending = [...new Set(runs.flatMap(({ finished }) => finished?.coverage?.pendingMinimums ?? []))];
  const merged = await merge?.(
    runs.map(({ folder }) => folder),
    pending,
  );
  if (merged === undefined && pending.length > 0) {
    throw new UserError('the shards have left their --coverage-min to this command', 'add --coverage DIR');
  }
  return merged ?? (runs.length === 1 ? runs[0]?.finished?.coverage : undefined);
}

function profileOf({ folder, finished }: SavedRun): Profile[] {
  const { profile } = finished ?? {};
  return profile ? [{ ...profile, traces: profile.traces.map((path) => join(folder, win32.basename(path))) }] : [];
}

/** A copy that points at where its run's folder now is, and at its device's name among all the runs. */
function relocated(event: RunEvent, folder: string, deviceName: (serial: string) => string): RunEvent {
  const moved = <T extends Attempt>(attempt: T): T => ({
    ...attempt,
    ...(attempt.device !== undefined && { device: deviceName(attempt.device) }),
    // The win32 rules split at either kind of slash, and the run may be from another system.
    ...(attempt.crashReport !== undefined && {
      crashReport: join(folder, CRASH_FOLDER, win32.basename(attempt.crashReport)),
    }),
  });
  switch (event.type) {
    case 'test-finished': {
      const earlierAttempts = event.result.earlierAttempts?.map(moved);
      return { ...event, result: { ...moved(event.result), ...(earlierAttempts && { earlierAttempts }) } };
    }
    case 'attempt-failed':
      return { ...event, attempt: moved(event.attempt) };
    case 'jvm-compared':
      return { ...event, differences: event.differences.map((it) => (it.art ? { ...it, art: moved(it.art) } : it)) };
    case 'device-joined':
      return { ...event, device: { ...event.device, serial: deviceName(event.device.serial) } };
    case 'test-output':
      return { ...event, device: deviceName(event.device), folder: join(folder, TEST_OUTPUT_FOLDER) };
    case 'device-left':
      return { ...event, serial: deviceName(event.serial) };
    default:
      return 'device' in event ? { ...event, device: deviceName(event.device) } : event;
  }
}
