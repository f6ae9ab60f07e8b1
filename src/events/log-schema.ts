// The shape of each line of a saved log. Unknown keys pass, so that adding one needs no new version.
import { Ajv, type SchemaObject } from 'ajv';
import { LOG_LEVELS } from '../core/log-entry.js';
import { memoize } from '../core/memoize.js';
import { emptyTotals } from './totals.js';
import type { SavedType } from './log-format.js';

type Fields = Record<string, SchemaObject>;

const LATEST_DATE_MS = 8.64e15;

/** A later version may write types of its own, which are `unknown`. */
type Finding = 'sound' | 'unknown' | { fault: string };

export function makeLineCheck(): (line: unknown) => Finding {
  const ajv = new Ajv();
  const schemas = new Map(Object.entries(lineSchemas()));
  const compiled = memoize((schema: SchemaObject) => ajv.compile(schema));
  return (line) => {
    const type = (line as { type?: unknown } | null)?.type;
    if (typeof type !== 'string') return { fault: 'it is no event' };
    const schema = schemas.get(type);
    if (schema === undefined) return 'unknown';
    const validate = compiled(schema);
    return validate(line) ? 'sound' : { fault: ajv.errorsText(validate.errors, { dataVar: type }) };
  };
}

function lineSchemas(): Record<SavedType, SchemaObject> {
  const text = { type: 'string' };
  const flag = { type: 'boolean' };
  const number = { type: 'number' };
  const count = { type: 'integer', minimum: 0 };
  const test = { className: text, name: text };
  const output = { stdout: text, stderr: text };
  const time = { ...number, minimum: -LATEST_DATE_MS, maximum: LATEST_DATE_MS };
  const log = listOf(record({ time, pid: number, tid: number, level: { enum: LOG_LEVELS }, tag: text, message: text }));
  const failure = record(
    { type: text, message: text, trace: text, isAssertion: flag },
    { expected: text, actual: text, hint: text },
  );
  const crash = record(
    { kind: text, diagnosis: record({ kind: text, summary: text, hint: text }) },
    { frames: listOf(record({}, { file: text, symbol: text })), signal: text, abortMessage: text, exception: text },
  );
  const lock = record({}, { address: text, className: text, holder: number });
  const hang = record({
    threads: listOf(record({ name: text }, { id: number, state: text, waitsFor: lock })),
    diagnosis: record({ kind: text, summary: text, hint: text }),
  });
  const outcome = {
    verdict: { enum: ['passed', 'failed', 'skipped', 'crashed', 'timed-out', 'not-run'] },
    durationMs: number,
  };
  const details = {
    device: text,
    reason: text,
    isBehindFailure: { enum: [true] },
    failures: listOf(failure),
    crash,
    crashReport: text,
    threads: text,
    hang,
    ...output,
    log,
    known: record({ reason: text, verdict: outcome.verdict }),
  };
  const attempt = record(outcome, details);
  const result = record(
    { ...test, ...outcome },
    { ...details, module: text, displayName: text, scope: text, earlierAttempts: listOf(attempt), repetition: count },
  );
  const place = { at: number, className: text, device: text, lane: count };
  const shard = record({ index: { ...count, minimum: 1 }, count: { ...count, minimum: 1 } });
  const totals = record(Object.fromEntries(Object.keys(emptyTotals()).map((key) => [key, count])));
  const ratio = tupleOf(count, count);
  const counts = { lines: ratio, branches: ratio, methods: ratio };
  const coverage = record(
    {
      total: record(counts),
      parts: listOf(record({ name: text, ...counts })),
      folder: text,
      shortfalls: listOf(text),
    },
    { pendingMinimums: listOf(text) },
  );
  const profile = record({
    totalMicroseconds: count,
    hottest: listOf(record({ method: text, self: count, total: count })),
    calls: listOf(tupleOf(count, text, count)),
    traces: listOf(text),
  });
  return {
    notice: record({ message: text }),
    'gate-failed': record({ message: text }),
    'run-started': record(
      { startedAt: text, tests: count, classes: count, eachDevice: flag, failOnFlaky: flag, rerun: listOf(text) },
      { shard, hasUnseenTests: flag, fingerprint: text, sharedClasses: listOf(text) },
    ),
    'device-joined': record({ at: number, device: record({ serial: text, model: text, apiLevel: number, abi: text }) }),
    'device-left': record({ at: number, serial: text, reason: text }),
    'class-started': record({ ...place, runner: text }, { sourceFile: text }),
    'attempt-failed': record({ test: record(test), attempt }),
    'test-finished': record({ result }),
    passes: record(
      { className: text, names: listOf(text), microseconds: listOf(number) },
      { module: text, device: text, repetition: count },
    ),
    log: record({ device: text, entries: log }, { test: record(test) }),
    'test-output': record({ device: text, folder: text, files: listOf(text) }, { test: record(test) }),
    'console-output': record({ text }),
    'class-finished': record(place, output),
    'jvm-compared': record(
      {
        compared: count,
        differences: listOf(record({ test: record(test) }, { art: attempt, jvm: attempt })),
      },
      {
        causes: listOf(record({ kind: text, title: text, differences: listOf(count) }, { advice: text })),
        failedOnBoth: count,
      },
    ),
    'run-finished': record({ durationMs: number, totals, status: count }, { stopped: text, coverage, profile }),
  };
}

function record(required: Fields, optional: Fields = {}): SchemaObject {
  return { type: 'object', required: Object.keys(required), properties: { ...required, ...optional } };
}

function listOf(items: SchemaObject): SchemaObject {
  return { type: 'array', items };
}

function tupleOf(...items: SchemaObject[]): SchemaObject {
  return { type: 'array', items, minItems: items.length, additionalItems: false };
}
