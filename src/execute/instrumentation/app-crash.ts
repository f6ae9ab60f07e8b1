// Why an instrumented process died. `am` says only that it did.
import { formatLogEntry } from '../../core/log-entry.js';
import { crashFromExit } from '../../crash/diagnose/death.js';
import { crashesInLog } from '../../crash/read/from-log.js';
import type { DeviceSession } from '../../device/session.js';
import type { Crash } from '../../events/crash.js';
import type { DeviceLog } from '../art/device-log.js';
import { findCrash, type FoundCrash } from '../art/find-crash.js';
import type { AppLog } from './app-log.js';

export interface AppDeath {
  app: AppLog;
  /** What am said. */
  message: string;
  /** The runner's trace of an uncaught exception. */
  stack: string | undefined;
  startedAfter: number;
}

export async function explainDeath(session: DeviceSession, log: DeviceLog, death: AppDeath): Promise<FoundCrash> {
  await log.catchUp();
  const { app, stack, startedAfter } = death;
  const { pid, lines } = app;
  const numberIn = (pattern: RegExp): number =>
    Number(lines.waiting.map(({ message }) => pattern.exec(message)?.[1]).findLast(Boolean));
  const signal = numberIn(/^Fatal signal (\d+) /);
  if (signal > 0) {
    const ownEntries = (): typeof lines.waiting => lines.waiting;
    return findCrash(session, log, {
      ...{ pid, exitStatus: 128 + signal, exitCalled: false, output: '' },
      ...{ startedAfter, ownEntries },
    });
  }
  const fatal = lines.waiting.filter(({ tag, level }) => tag === 'AndroidRuntime' && level === 'E');
  const logged = crashesInLog(fatal).at(-1);
  if (logged) return { crash: logged, report: `${fatal.map(formatLogEntry).join('\n')}\n` };
  const message = `FATAL EXCEPTION\n${stack}`;
  const [told] = stack ? crashesInLog([{ time: 0, pid: pid ?? 0, tid: 0, level: 'E', tag: '', message }]) : [];
  if (told) return { crash: told, report: stack };
  const called = numberIn(/^System\.exit called, status: (-?\d+)/);
  const exitCalled = !Number.isNaN(called);
  // After any other end, it was Android or artrun that killed the process.
  const exitStatus = exitCalled ? called : death.message.startsWith('Process crashed') ? app.exitStatus : undefined;
  if (exitStatus !== undefined) return { crash: crashFromExit({ pid, exitStatus, exitCalled, output: '' }) };
  const hint = 'it left no crash report; see its log';
  const diagnosis: Crash['diagnosis'] = { kind: 'unknown', summary: death.message.replace(/\.?(\n.*)?$/s, ''), hint };
  return { crash: { kind: 'java', ...(pid !== undefined && { pid }), diagnosis } };
}
