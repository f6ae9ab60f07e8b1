// Runs a suite through the real CLI, which finds the tests by itself.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { packageFile } from '../../src/core/package-root.js';
import { methodName } from '../../src/core/test-id.js';
import type { RunEvent, TestResult } from '../../src/events/events.js';
import type { PreparedSuite } from './prepare.js';
import { LIMIT_SECONDS } from './suites.js';
import { WHOLE_CLASS, type Verdict } from './verdicts.js';

export async function throughArtrun(suite: PreparedSuite, serial: string, runner: string): Promise<Verdict[]> {
  const cwd = mkdtempSync(join(tmpdir(), 'artrun-conformance-'));
  try {
    // Plain JUnit limits only the whole run, and one of Codec's tests takes minutes on ART.
    const limits = { timeout: 0, globalTimeout: LIMIT_SECONDS };
    const config = { apk: [suite.apk], push: [`${suite.project}:.`], exclude: suite.excluded, runner, ...limits };
    writeFileSync(join(cwd, 'artrun.config.json'), JSON.stringify(config));
    const words = [packageFile('dist', 'artrun.cjs'), 'test', '-s', serial, '--reporter', 'json'];
    const { exitCode, stdout, stderr } = await execa(process.execPath, words, { cwd, lines: true, reject: false });
    if (exitCode !== 0 && exitCode !== 1) throw new Error(`artrun ended with ${exitCode}:\n${stderr.join('\n')}`);
    const events = stdout.map((line) => JSON.parse(line) as RunEvent);
    return verdictsOf(events.flatMap((event) => (event.type === 'test-finished' ? [event.result] : [])));
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

/** JUnit says nothing of the tests behind a failed set-up, which artrun reports as not run. */
function verdictsOf(results: TestResult[]): Verdict[] {
  return results
    .filter(({ verdict, reason }) => verdict !== 'not-run' || reason !== "its class's set-up failed")
    .map(({ className, name, scope, verdict, reason, failures: [failure] = [] }) => ({
      className,
      method: scope ? WHOLE_CLASS : methodName(name).replace(/^.* > /, ''),
      verdict,
      cause: failure ? `${failure.type}: ${failure.message}` : (reason ?? ''),
    }));
}
