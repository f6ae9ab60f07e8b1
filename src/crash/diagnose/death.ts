// Explains the death of a VM that left no crash report.
import type { Crash, CrashFacts } from '../../events/crash.js';
import { diagnose } from './diagnose.js';

export interface Death {
  pid?: number;
  exitStatus: number;
  /** Whether Java's `System.exit` was seen, so that exit(139) is no SIGSEGV. */
  exitCalled: boolean;
  /** The end of its stderr. */
  output: string;
}

/** Linux's numbers from 1, whatever the host is. */
const SIGNALS =
  'HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS';
const FROM_OUTSIDE = new Set(['SIGHUP', 'SIGINT', 'SIGTERM']);
const FATAL_OUTPUT =
  /JNI DETECTED ERROR|JNI ERROR|Scudo ERROR|FORTIFY: |double free|invalid pointer|corrupted|stack smashing|[aA]ssertion .{1,300}failed|Check failed|terminat(?:ing|e called)/;
const MAX_MESSAGE_CHARS = 1000;

export function crashFromExit({ pid, exitStatus, exitCalled, output }: Death): Crash {
  const ids = { ...(pid === undefined ? {} : { pid }), exitStatus };
  if (exitCalled) {
    const hint = 'System.exit ends the whole VM; have the code under test return or throw instead';
    return {
      kind: 'java',
      ...ids,
      diagnosis: { kind: 'unknown', summary: `System.exit(${exitStatus}) was called`, hint },
    };
  }
  const lines = output.split('\n').map((line) => line.slice(0, MAX_MESSAGE_CHARS).trim());
  const name = SIGNALS.split(' ')[exitStatus - 129];
  if (name === undefined) return exited({ kind: 'native', ...ids }, lines);

  const facts: CrashFacts = { kind: 'native', ...ids, signal: `SIG${name}` };
  if (FROM_OUTSIDE.has(`SIG${name}`)) {
    const hint = 'the test, or another process on the device, sent the signal';
    return { ...facts, diagnosis: { kind: 'killed', summary: `killed (SIG${name})`, hint } };
  }
  const loggedError = name === 'ABRT' ? lines.findLast((line) => FATAL_OUTPUT.test(line)) : undefined;
  if (loggedError !== undefined) facts.loggedError = loggedError;
  const diagnosis = diagnose(facts);
  if (diagnosis.kind === 'unknown') {
    diagnosis.summary = `SIG${name}, or exit(${exitStatus}) in native code`;
    diagnosis.hint = 'the VM left no crash report; see its output and log';
  }
  return { ...facts, diagnosis };
}

function exited(facts: CrashFacts, lines: string[]): Crash {
  const uncaught = lines.findLast((line) => line.startsWith('Exception in thread "'));
  const thrown =
    facts.exitStatus === 1 ? /^Exception in thread "(.*?)" ([\w.$]+)(?:: (.*))?/.exec(uncaught ?? '') : null;
  if (thrown) {
    const [, threadName, exception, message] = thrown;
    const java: CrashFacts = { ...facts, kind: 'java', threadName, exception, ...(message ? { message } : {}) };
    const diagnosis = diagnose(java);
    if (diagnosis.kind === 'unknown') diagnosis.hint = "its trace is in the VM's output";
    return { ...java, diagnosis };
  }
  const summary = `the VM exited with status ${facts.exitStatus}`;
  const hint = 'native code called exit(), Java called Runtime.halt, or the VM could not start; see its output';
  return { ...facts, diagnosis: { kind: 'unknown', summary, hint } };
}
