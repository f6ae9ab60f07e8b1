// What a run of tests relies on: verdicts, the log, and a crash with its report.
import assert from 'node:assert';
import { readFileSync } from 'node:fs';
import { ApiLevel } from '../../../core/api-levels.js';
import type { DeviceFacts } from '../../../device/probe.js';
import type { TestResult, Verdict } from '../../../events/events.js';
import type { Check } from './check.js';
import type { Probe } from './probe.js';

export function testChecks({ apiLevel, readsTombstones }: DeviceFacts): Check[] {
  // A crash leaves a tombstone in one of the device's few slots, so two checks share one.
  let crashing: Promise<TestResult[]> | undefined;
  const crash = (probe: Probe): Promise<TestResult[]> => (crashing ??= probe.test(['crashes', 'passes'], {}));
  const isLocked = !readsTombstones && apiLevel < ApiLevel.tombstonesForShell;
  return [
    ...(['dalvikvm', 'app_process'] as const).map((launcher): Check => ({
      name: `tests, ${launcher}`,
      async prove(probe) {
        const [pass, failure] = await probe.test(['passes', 'logsAndFails'], { launcher });
        ensureVerdict(pass, 'passed');
        ensureVerdict(failure, 'failed');
        const message = failure.failures?.[0]?.message;
        assert(message === 'failed on purpose', `the failure's message was ${message}`);
        return 'a pass and a failure get their verdicts';
      },
    })),
    {
      name: 'log',
      async prove(probe) {
        const [failure] = await probe.test(['logsAndFails'], {});
        ensureVerdict(failure, 'failed');
        const hasLine = failure.log?.some(({ message }) => message === 'logged by the probe');
        assert(hasLine, 'the line that a test logged did not arrive in time');
        return 'a failure comes with the line that its test logged';
      },
    },
    {
      name: 'crash',
      async prove(probe) {
        const [crashed, other] = await crash(probe);
        ensureVerdict(crashed, 'crashed');
        ensureVerdict(other, 'passed');
        const { signal, frames = [] } = crashed.crash ?? {};
        assert(signal === 'SIGSEGV' && frames.length > 0, `no report with frames arrived: ${crashed.reason}`);
        return `a SIGSEGV costs one test, and its report has ${frames.length} frames`;
      },
    },
    {
      name: 'tombstone',
      lock: isLocked ? `the shell user may read them from API ${ApiLevel.tombstonesForShell}` : undefined,
      async prove(probe) {
        assert(readsTombstones, 'the shell user cannot read /data/tombstones');
        const [{ crashReport } = {}] = await crash(probe);
        // In the log's copy, each line starts with its time.
        const isTombstone = crashReport !== undefined && /^\*\*\* \*\*\*/m.test(readFileSync(crashReport, 'utf8'));
        assert(isTombstone, "the crash's tombstone was not found");
        return "the crash's full report is its tombstone";
      },
    },
  ];
}

function ensureVerdict(result: TestResult | undefined, wanted: Verdict): asserts result {
  const why = result?.reason ?? result?.failures?.[0]?.message;
  assert(result?.verdict === wanted, `a test that should have ${wanted} is ${result?.verdict}${why ? `: ${why}` : ''}`);
}
