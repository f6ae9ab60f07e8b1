// Reads a saved events.jsonl back as the events that were written to it.
import { codeOf, messageOf, UserError } from '../core/errors.js';
import { linesOf } from '../core/text.js';
import type { RunEvent, Totals } from './events.js';
import { unpack, type PackedPasses } from './passes.js';
import { addToTotals, emptyTotals } from './totals.js';
import { EVENT_LOG_FORMAT, EVENT_LOG_VERSION } from './log-format.js';
import { makeLineCheck } from './log-schema.js';
import { migrated } from './migrations.js';

const NOT_JSON = Symbol('not JSON');

let checkLine: ReturnType<typeof makeLineCheck> | undefined;

/** A killed run's log ends without `run-finished`, perhaps in a torn line. Any other damage is a `UserError`. */
export async function readEventLog(file: string, onEvent: (event: RunEvent) => void): Promise<void> {
  const check = (checkLine ??= makeLineCheck());
  const totals = emptyTotals();
  let stage = 'before-header' as 'before-header' | 'before-start' | 'running' | 'finished';
  let lineNumber = 0;
  let tornLine: number | undefined;
  const damaged = (why: string, at = lineNumber): UserError =>
    new UserError(`${file} is damaged at line ${at}: ${why}`, 'copy or download it again, or repeat the run');

  const accept = (event: RunEvent): void => {
    if (event.type === 'run-started') {
      if (stage !== 'before-start') throw damaged('a second run starts');
      if (event.shard && event.shard.index > event.shard.count) throw damaged('there is no such shard');
      stage = 'running';
    } else if (event.type === 'test-finished') {
      if (stage !== 'running') throw damaged('a result stands outside the run');
      addToTotals(totals, event.result);
    } else if (event.type === 'run-finished') {
      if (stage === 'finished') throw damaged('the run ends twice');
      const keys = Object.keys(totals) as (keyof Totals)[];
      if (keys.some((key) => totals[key] !== event.totals[key]))
        throw damaged('the results do not add up to the totals');
      stage = 'finished';
    }
    onEvent(migrated(event));
  };

  for await (const text of linesOfLog(file)) {
    lineNumber++;
    if (text.trim() === '') continue;
    if (tornLine !== undefined) throw damaged('it is not JSON', tornLine);
    const line = parse(text);
    if (stage === 'before-header') {
      checkHeader(file, line);
      stage = 'before-start';
    } else if (line === NOT_JSON) {
      if (stage === 'finished') throw damaged('it is not JSON');
      tornLine = lineNumber;
    } else {
      const finding = check(line);
      if (finding === 'unknown') continue;
      if (finding !== 'sound') throw damaged(finding.fault);
      const saved = line as RunEvent | PackedPasses;
      if (saved.type !== 'passes') accept(saved);
      else if (saved.names.length !== saved.microseconds.length)
        throw damaged('its names and durations differ in number');
      else for (const result of unpack(saved)) accept({ type: 'test-finished', result });
    }
  }
  if (stage === 'before-header')
    throw new UserError(`${file} is empty`, 'copy or download it again, or repeat the run');
}

function checkHeader(file: string, line: unknown): void {
  const { format, version } = (line ?? {}) as { format?: unknown; version?: unknown };
  if (format !== EVENT_LOG_FORMAT || typeof version !== 'number' || version < 1) {
    throw new UserError(
      `${file} is not an event log of artrun`,
      "name a run's --out folder, unzipped if it is an artifact",
    );
  }
  if (version > EVENT_LOG_VERSION) {
    throw new UserError(
      `${file} is in version ${version} of the event log's format, and this artrun reads up to version ${EVENT_LOG_VERSION}`,
      'update artrun',
    );
  }
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return NOT_JSON;
  }
}

async function* linesOfLog(file: string): AsyncGenerator<string> {
  try {
    for await (const lines of linesOf(file)) yield* lines;
  } catch (error) {
    if (codeOf(error) === undefined) throw error;
    throw new UserError(`cannot read ${file} (${messageOf(error)})`, "name a run's --out folder");
  }
}
