import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { crashFromExit } from '../../../src/crash/diagnose/death.js';
import { crashesInLog } from '../../../src/crash/read/from-log.js';
import { backtrace, captured, read } from './support.js';

test.each([
  ['large-frame', 'stack-overflow'],
  ['native-recursion', 'stack-overflow'],
  ['null', 'null-dereference'],
  ['abort', 'abort'],
  ['jni', 'jni-error'],
  ['trap', 'illegal-instruction'],
  ['wild', 'unknown'],
  ['divide', 'unknown'],
  ['breakpoint', 'unknown'],
])('the real crash %s is of kind %s', async (name, kind) => {
  expect(await read(readFileSync(captured(`${name}.log`)))).toMatchObject([{ diagnosis: { kind } }]);
});

const segv = (code, address) => `signal 11 (SIGSEGV), code 1 (${code}), fault addr ${address}\n`;
const abort = (message) => `signal 6 (SIGABRT), code -1 (SI_QUEUE), fault addr --------\nAbort message: '${message}'`;
const SP = '    lr  0000007000001000  sp  0000007f00010000  pc  0000007000002000\n';
const MEMSET = '/system/lib64/libc.so (memset+4)';
const DO_CALL = '/system/lib64/libart.so (_ZN3art11interpreter6DoCallILb0EEEbv+4)';
const RECURSION = Array(40).fill('/data/a.so (walk+4)');
const HANDLER = '/system/lib64/libart.so (art::FaultManager::IsInGeneratedCode(siginfo*, void*, bool)+4)';

test.each([
  ['a push', segv('SEGV_ACCERR', '0x7f0000fff8') + SP, 'stack-overflow'],
  [
    'a large interpreter frame',
    segv('SEGV_ACCERR', '0x7f00012580') + SP + backtrace(MEMSET, DO_CALL),
    'stack-overflow',
  ],
  [
    'an overrun to the top of the stack',
    segv('SEGV_ACCERR', '0x7f00012580') + SP + backtrace(MEMSET, '/data/a.so'),
    'unknown',
  ],
  ['a jump into the stack', segv('SEGV_ACCERR', '0x7f00010010') + SP + backtrace('[stack]'), 'unknown'],
  ['a wild pointer in a recursion', segv('SEGV_ACCERR', '0x12345678') + SP + backtrace(...RECURSION), 'unknown'],
  ['a null pointer in a recursion', segv('SEGV_MAPERR', '0x8') + backtrace(...RECURSION), 'null-dereference'],
  [
    'an endless recursion without registers',
    segv('SEGV_ACCERR', '0x7f0000fff8') + backtrace(...RECURSION),
    'stack-overflow',
  ],
  [
    "another fault in ART's handler",
    segv('SEGV_MAPERR', '0x12345678') + SP + backtrace(HANDLER, '/data/a.so'),
    'unknown',
  ],
  ['a general protection fault', segv('SI_KERNEL', '0x0') + 'Cause: null pointer dereference', 'unknown'],
  ['the same on Android 7', 'Fatal signal 11 (SIGSEGV), code 128, fault addr 0x0 in tid 7 (a)', 'unknown'],
  ['asynchronous MTE', segv('SEGV_MTEAERR', '0x0'), 'unknown'],
  ['Scudo', abort('Scudo ERROR: invalid chunk state when deallocating address 0x2000'), 'abort'],
  ['Scudo out of memory', abort('Scudo ERROR: out of memory trying to allocate 9 bytes'), 'out-of-memory'],
  ['bad_alloc', abort('terminating with uncaught exception of type std::bad_alloc'), 'out-of-memory'],
  ['a reference leak', abort('JNI ERROR (app bug): local reference table overflow (max=512)'), 'jni-error'],
  [
    'a Java overflow',
    'FATAL EXCEPTION: main\na.Wrapper\nCaused by: java.lang.StackOverflowError: 8MB',
    'stack-overflow',
  ],
  ['a full Java heap', 'FATAL EXCEPTION: main\njava.lang.OutOfMemoryError: Failed to allocate', 'out-of-memory'],
  ['another exception', 'FATAL EXCEPTION: main\njava.lang.IllegalStateException: out of memory', 'unknown'],
])('%s', async (_, report, kind) => {
  expect(await read(report)).toMatchObject([{ diagnosis: { kind } }]);
});

test("an abort without a message is explained by its own process's log alone", () => {
  const entry = (pid, message) => ({ time: 0, pid, tid: pid, level: 'F', tag: 'art', message });
  const fatal = (pid) => entry(pid, `Fatal signal 6 (SIGABRT), code -6 in tid ${pid} (main)`);
  const crashes = crashesInLog([
    entry(7, 'check_jni.cc:65] JNI DETECTED ERROR IN APPLICATION: bad'),
    fatal(8),
    fatal(7),
  ]);
  expect(crashes.map(({ pid, diagnosis }) => [pid, diagnosis.kind])).toEqual([
    [8, 'abort'],
    [7, 'jni-error'],
  ]);
});

test.each([
  [0, true, '', 'unknown', 'System.exit(0) was called'],
  [139, true, '', 'unknown', 'System.exit(139) was called'],
  [0, false, '', 'unknown', 'the VM exited with status 0'],
  [255, false, '', 'unknown', 'the VM exited with status 255'],
  [137, false, '', 'killed', 'killed (SIGKILL)'],
  [143, false, '', 'killed', 'killed (SIGTERM)'],
  [139, false, '', 'unknown', 'SIGSEGV, or exit(139) in native code'],
  [134, false, '', 'abort', 'abort (SIGABRT)'],
  [134, false, 'x\nfree(): double free detected in tcache 2\n', 'abort', 'native memory corruption (SIGABRT)'],
  [
    1,
    false,
    'Exception in thread "main" java.lang.OutOfMemoryError: x\n',
    'out-of-memory',
    'out of memory (uncaught OutOfMemoryError)',
  ],
])('status %i, with System.exit %s and output %j', (exitStatus, exitCalled, output, kind, summary) => {
  const crash = crashFromExit({ pid: 5, exitStatus, exitCalled, output });
  expect(crash).toMatchObject({ pid: 5, exitStatus, diagnosis: { kind, summary } });
  expect('signal' in crash).toBe(!exitCalled && exitStatus > 128 && exitStatus < 160);
});
