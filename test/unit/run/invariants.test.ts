// Whatever goes wrong in whatever order, the dispatcher and the ledgers keep the invariants of docs/architecture.md.
import assert from 'node:assert/strict';
import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { deepFreeze, FakeExecutor, wants } from '../../../scripts/support/fake-executor.js';
import { interruption, Stop } from '../../../src/core/stop.js';
import { withoutCaseIndex } from '../../../src/core/test-id.js';
import { resultsIn } from '../../../src/events/passes.js';
import { Sinks } from '../../../src/events/sink.js';
import { isFailing } from '../../../src/events/totals.js';
import { Dispatcher } from '../../../src/run/dispatcher/dispatcher.js';
import { Tally } from '../../../src/run/steps/finish.js';
import { seeded } from '../../fixtures/plan/planning.js';

const SEED = Number(process.env.ARTRUN_SEED ?? 1);
const FAULTS = 100_000;
/** A run draws one of these for each fault, which then strikes once in so many chances, or never. */
const ODDS = {
  ...{ failure: [0, 2, 3, 8], death: [0, 4, 8, 30], hang: [0, 4, 8, 30], stop: [0, 6, 30] },
  ...{ 'lost device': [0, 0, 20, 200], 'full disk': [0, 0, 6, 60], interrupt: [0, 0, 60, 300] },
  'wrong launcher': [0, 0, 10, 40],
};
const KINDS = Object.keys(ODDS);
const range = (length) => Array.from({ length }, (_, index) => index);

/** A unit as the plan has it, and the tests that JUnit really finds in it. */
function randomUnit(random, className) {
  const opaque = random(3) === 0;
  const methods = range(random(5) + (opaque ? 0 : 1)).map((index) => `m${index}`);
  const namesOf = (method) =>
    [
      [method],
      [method],
      [method],
      range(1 + random(3)).map((index) => `${method}[${index + 1}]`),
      opaque ? [method, `${method}[1]`, `${method}[2]`] : [method],
      random(4) === 0 ? [] : [method],
    ][random(6)];
  const names = [...methods.flatMap(namesOf), ...range(opaque ? random(3) : 0).map((index) => `hidden${index}`)];
  const tests = methods.length > 1 && random(3) === 0 ? methods.slice(1) : methods;
  const partial = tests !== methods;
  const suppressed = random(5) === 0 ? tests.filter(() => random(2) === 0) : [];
  const unit = {
    ...{
      name: className,
      framework: ['platform', 'junit4'][random(2)],
      runner: 'junit',
      roots: [className],
      opaque,
      partial,
    },
    state: ['independent', 'ordered'][random(2)],
    classes: [{ className, tests }],
    ...(partial && opaque && random(2) === 0 && { leftOut: [{ className, name: methods[0] }] }),
    ...(suppressed.length > 0 && {
      conditional: suppressed.map((name) => ({ className, name, condition: { isSuppressed: true } })),
    }),
    ...(random(20) === 0 && { instrumentation: { cause: { kind: 'whole-module' } } }),
  };
  const found = names.map((name) => ({ className, name, key: `id of ${name}` }));
  const want =
    !partial || unit.leftOut ? { allBut: unit.leftOut ?? [] } : { only: tests.map((name) => ({ className, name })) };
  const isSelected = (each) => wants({ want }, each) && !suppressed.includes(withoutCaseIndex(each.name));
  return { unit: deepFreeze(unit), found, suppressed, selected: found.filter(isSelected) };
}

async function randomRun(seed, struck) {
  const random = seeded(seed);
  const pick = (...choices) => choices[random(choices.length)];
  const worlds = range(1 + random(6)).map((index) => randomUnit(random, `C${index}`));
  const options = {
    ...{ jobs: pick(1, 1, 2, 3), repeat: pick(1, 1, 1, 2, 3), eachDevice: random(5) === 0, failFast: random(20) === 0 },
    ...{ isolate: pick('none', 'none', 'class', 'test'), maxRestarts: pick(0, 3, ...Array(10).fill(1000)) },
  };
  const rules = { retries: pick(0, 1, 2, 4), replay: random(4) > 0, isolatesTests: options.isolate === 'test' };
  const isCalm = random(10) === 0;
  const odds = Object.fromEntries(KINDS.map((kind) => [kind, isCalm ? 0 : pick(...ODDS[kind])]));
  const controller = new AbortController();
  const run = { worlds, options, rules, events: [], delivered: new Map(), broken: [], closed: 0, isSinkBroken: false };
  let mark = 0;
  const world = {
    random,
    testsOf: (unit) => worlds.find((each) => each.unit.name === unit.name).found,
    nextMark: () => (assert(mark < 10_000, 'the run does not end'), ++mark),
    delivered: (duration, verdict) => run.delivered.set(duration, verdict),
    broken: (rule) => run.broken.push(rule),
    strikes(fault) {
      if (odds[fault] === 0 || random(odds[fault]) > 0) return false;
      struck[fault]++;
      if (fault === 'interrupt' && random(4) === 0) run.isSinkBroken = true;
      else if (fault === 'interrupt') controller.abort(pick(interruption(), new Stop('deadline', 'time is up')));
      return true;
    },
  };
  run.executors = range(pick(1, 1, 2, 3)).map(
    (index) => new FakeExecutor(`d${index}`, world, random(4) ? [] : ['instrumentation']),
  );
  const [sinks, tally] = [new Sinks(), new Tally()];
  const close = () => void run.closed++;
  sinks.add({ write: () => assert(!run.isSinkBroken, 'the disk is full'), close }, tally);
  sinks.add({ write: (events) => run.events.push(...events.map(deepFreeze)), close });
  run.signal = AbortSignal.any([controller.signal, sinks.broken]);
  await new Dispatcher({
    ...{ units: worlds.map(({ unit }) => unit), executors: run.executors, options, sink: sinks, now: () => 0 },
    rulesOf: () => ({ ...rules, isolate: options.isolate }),
    ...{ signal: run.signal, stop: (reason) => controller.abort(reason) },
  }).run();
  run.finished = tally.conclude(run.signal, false, 0);
  run.closeError = await sinks.close().catch((error) => error);
  run.results = run.events.flatMap(resultsIn);
  return run;
}

/** The results of each unit, repetition and, under --each-device, place. */
function copiesOf({ worlds, options, executors, results }) {
  return worlds.flatMap((world) =>
    range(options.repeat).flatMap((index) =>
      (options.eachDevice ? executors : [undefined]).map((executor) => ({
        ...world,
        results: results.filter(
          ({ className, repetition = 1, device }) =>
            className === world.unit.name && repetition === index + 1 && (!executor || device === executor.serial),
        ),
      })),
    ),
  );
}

function checkVerdicts({ unit, found, suppressed, selected, results }) {
  const names = results.map(({ name }) => name);
  assert.equal(new Set(names).size, names.length, `a name has two verdicts: ${names}`);
  for (const name of unit.classes[0].tests) {
    const isGuess =
      unit.opaque && (!unit.partial || unit.leftOut) && !found.some((each) => withoutCaseIndex(each.name) === name);
    assert(isGuess || names.some((each) => withoutCaseIndex(each) === name), `${name} has no verdict`);
  }
  for (const { name, durationMs } of results) {
    assert(!suppressed.includes(withoutCaseIndex(name)) || durationMs === 0, `${name} ran though it is suppressed`);
  }
  for (const { name } of found.filter((each) => !suppressed.includes(each.name))) {
    assert(selected.some((each) => each.name === name) || !names.includes(name), `${name} was not selected`);
  }
  const isExcused = results.some(({ verdict }) => verdict === 'not-run');
  const isBlocked = results.some(({ scope, verdict }) => scope && isFailing(verdict));
  if (isExcused || isBlocked) return;
  for (const { name } of selected) assert(names.includes(name), `${name} vanished without a word`);
}

function check(run) {
  const { results, events, signal, finished, executors, rules } = run;
  assert.deepEqual(run.broken, []);
  const isBug = signal.aborted && !('status' in signal.reason) && signal.reason.message !== 'the disk is full';
  if (isBug) throw signal.reason;
  copiesOf(run).forEach(checkVerdicts);

  const reported = results
    .flatMap((result) => [...(result.earlierAttempts ?? []), result])
    .filter(({ durationMs }) => durationMs > 0);
  const verdicts = new Map(reported.map(({ durationMs, verdict }) => [durationMs, verdict]));
  assert.equal(verdicts.size, reported.length, 'an attempt is reported twice');
  for (const [mark, verdict] of run.delivered) {
    // A retry that is skipped leaves the failure standing.
    if (verdict !== 'skipped' || rules.retries === 0)
      assert.equal(verdicts.get(mark), verdict, 'an outcome was dropped');
  }
  for (const { scope, verdict, earlierAttempts = [] } of results) {
    assert(earlierAttempts.length <= rules.retries, 'too many retries');
    assert(!scope || verdict !== 'passed' || earlierAttempts.length > 0, 'a set-up is counted as a test');
  }

  const isGreen = !signal.aborted && results.every(({ verdict }) => verdict === 'passed' || verdict === 'skipped');
  assert.equal(finished.status === 0, isGreen);
  const amountOf = (type) => events.filter((event) => event.type === type).length;
  assert.equal(amountOf('class-started'), amountOf('class-finished'));
  for (const { isOpen, workers } of executors)
    assert(!isOpen && workers.every(({ isAlive }) => !isAlive), 'something is left');
  assert.equal(run.closed, 2);
  if (run.closeError) assert(signal.aborted && finished.status !== 0, 'a broken sink did not end the run');
}

test(`the invariants hold under ${FAULTS} faults`, async () => {
  const struck = Object.fromEntries(KINDS.map((kind) => [kind, 0]));
  const statuses = new Map();
  // Most of the time would go into the traces of the made-up errors.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  onTestFinished(() => void (Error.stackTraceLimit = stackTraceLimit));
  for (let seed = SEED * 1e6; Object.values(struck).reduce((sum, each) => sum + each) < FAULTS; seed++) {
    const run = await randomRun(seed, struck);
    try {
      check(run);
    } catch (error) {
      const { worlds, options, rules, events } = run;
      throw new Error(
        `seed ${seed}: ${error.message}\n${[worlds, options, rules, ...events.slice(-40)].map((each) => JSON.stringify(each)).join('\n')}`,
      );
    }
    if (seed % 100 === 0) await setImmediate(); // Vitest's worker has to answer its runner.
    statuses.set(run.finished.status, (statuses.get(run.finished.status) ?? 0) + 1);
  }
  for (const kind of KINDS) expect(struck[kind], kind).toBeGreaterThan(200);
  for (const status of [0, 1, 3, 130]) expect(statuses.get(status), `status ${status}`).toBeGreaterThan(50);
});
