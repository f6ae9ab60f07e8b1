import { expect, test } from 'vitest';
import { UserError } from '../../../src/core/errors.js';
import { LAYOUTS } from '../../fixtures/crash/layouts.js';
import { syntheticLog } from '../../fixtures/crash/synthetic.js';
import { backtrace, BANNER, protoTombstone, read, readAll } from './support.js';

const THREAD = 'pid: 70, tid: 71, name: worker  >>> dalvikvm64 <<<';
const SEGV = 'signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x10';
const FATAL = `Fatal ${SEGV} in tid 71 (worker), pid 70 (main)`;
const lines = (...texts) => texts.join('\n');

test.each([
  ['an empty file', ''],
  ['prose', 'The app gets a FATAL EXCEPTION: why?\nIt was not signal 11 (SIGSEGV).'],
  ['a command that looks for crashes', '+ adb logcat | grep -E "FATAL EXCEPTION: |Fatal signal 11 (SIGSEGV)"'],
  ['a caught exception', 'W/System.err( 12): java.io.IOException\nW/System.err( 12): \tat a.B.c(B.java:1)'],
  ['stray frames', 'F DEBUG : #30 pc 0000000000466a98  /system/lib64/libart.so'],
  [
    'an ANR trace, which is a hang,',
    '----- pid 12 at 2024-01-01 -----\n"main" prio=5 tid=1\n  native: #00 pc 00001000  /system/lib/libc.so',
  ],
  ['other JSON', '{"metadata": {"a": [1, 2]}}'],
  ['binary data', Buffer.from([8, 200, 200, 200, 1, 2, 3])],
])('%s holds no crash', async (_, content) => {
  expect(await read(content)).toEqual([]);
});

test.each([
  [
    'Android 4',
    'F/libc ( 70): Fatal signal 11 (SIGSEGV) at 0x0000001c (code=1), thread 71 (worker)',
    { faultAddress: '0x1c' },
  ],
  [
    'Android 7',
    'F/libc ( 70): Fatal signal 5 (SIGTRAP), code 1 in tid 71 (worker)',
    { signal: 'SIGTRAP', codeNumber: 1 },
  ],
  [
    'Android 11',
    'Fatal signal 6 (SIGABRT), code 0 (SI_USER from pid 9, uid 0) in tid 71 (worker), pid 70 (a)',
    { code: 'SI_USER', senderPid: 9 },
  ],
])('the Fatal signal line of %s', async (_, line, facts) => {
  expect(await read(line)).toMatchObject([{ pid: 70, tid: 71, threadName: 'worker', ...facts }]);
});

test('one debuggerd process dumps one crash after another, as up to Android 7', async () => {
  const dump = (pid) => [
    BANNER,
    `pid: ${pid}, tid: ${pid}, name: a  >>> a <<<`,
    SEGV,
    'backtrace:',
    `#00 pc 00001000  /lib${pid}.so`,
  ];
  const crashes = await read(lines(...[...dump(70), ...dump(80)].map((line) => `I/DEBUG   (  200): ${line}`)));
  expect(crashes).toMatchObject([70, 80].map((pid) => ({ pid, frames: [{ file: `/lib${pid}.so` }] })));
});

test('a pid that crashes twice is two crashes', async () => {
  const report = lines(FATAL, BANNER, THREAD, SEGV, backtrace('/a.so'));
  expect((await read(lines(report, report))).map((crash) => crash.frames.length)).toEqual([1, 1]);
});

test("a tombstone's log and other threads add no crash and no frame", async () => {
  const logged = `03-09 14:05:06.789    70    71 F libc    : ${FATAL}`;
  const tombstone = lines(
    ...[BANNER, THREAD, SEGV, backtrace('/a.so'), '--------- tail end of log main', logged],
    ...['--- --- --- --- --- --- --- ---', 'pid: 70, tid: 70, name: main  >>> dalvikvm64 <<<', SEGV],
    ...[backtrace('/b.so', '/c.so'), '--------- log main', logged],
  );
  expect(await read(tombstone)).toMatchObject([{ tid: 71, frames: [{ file: '/a.so' }] }]);
});

test('the stacks of an allocation under MTE are not the backtrace', async () => {
  const cause = '[MTE]: Use After Free, 0 bytes into a 32-byte allocation at 0x7a00';
  const report = lines(
    ...[
      THREAD,
      'signal 11 (SIGSEGV), code 9 (SEGV_MTESERR), fault addr 0x800007a00',
      `Cause: ${cause}`,
      backtrace('/a.so'),
    ],
    ...[
      'deallocated by thread 71:',
      '#00 pc 00001000  /b.so',
      '#01 pc 00001000  /b.so',
      'Cause: [MTE]: Buffer Overflow',
    ],
  );
  expect(await read(report)).toMatchObject([{ cause, frames: [{ file: '/a.so' }] }]);
});

test('frames that an abort message quotes are not the backtrace', async () => {
  const report = lines(
    THREAD,
    "Abort message: 'hung",
    '#00 pc 00001000  /b.so',
    '#01 pc 00001000  /b.so',
    "'",
    backtrace('/a.so'),
  );
  expect(await read(report)).toMatchObject([{ abortMessage: 'hung', frames: [{ file: '/a.so' }] }]);
});

test('the Play Console, which withholds the pid and the signal', async () => {
  const [crash] = await read(
    lines(BANNER, 'pid: 0, tid: 9 >>> com.example <<<', 'backtrace:', '  #00  pc 0x00000000000518dc  /a.so (f+8)'),
  );
  expect(crash).toMatchObject({
    tid: 9,
    process: 'com.example',
    frames: [{ pc: '0x518dc', symbol: 'f', symbolOffset: 8 }],
  });
  expect(crash).not.toHaveProperty('pid');
});

test('a bare backtrace counts only where there is nothing else', async () => {
  expect(await read(backtrace('/a.so'))).toMatchObject([{ frames: [{ file: '/a.so' }] }]);
  expect(await read(lines(backtrace('/a.so'), FATAL))).toMatchObject([{ pid: 70 }]);
});

test('Crashlytics and xCrash, for an uncaught exception', async () => {
  const expected = [{ kind: 'java', exception: 'a.Bad', message: 'no', frames: [{ symbol: 'a.B.c', line: 4 }] }];
  expect(await read('Fatal Exception: a.Bad: no\n       at a.B.c(B.java:4)')).toMatchObject(expected);
  expect(await read(lines(BANNER, THREAD, '', 'java stacktrace:', 'a.Bad: no', '\tat a.B.c(B.java:4)'))).toMatchObject(
    expected,
  );
});

test('causes are kept, and those of a suppressed exception are not', async () => {
  const trace = lines(
    ...['FATAL EXCEPTION: main', 'a.Outer', '\tat a.B.c(B.java:1)', '\tSuppressed: a.Aside', '\t\tat a.B.d(B.java:2)'],
    ...['\tCaused by: a.AsidesCause', '\t\tat a.B.e(B.java:3)', 'Caused by: a.Root: why', '\tat a.B.f(B.java:4)'],
  );
  const causedBy = [{ exception: 'a.Root', message: 'why', frames: [{ symbol: 'a.B.f' }] }];
  expect(await read(trace)).toMatchObject([{ frames: [{ symbol: 'a.B.c' }], causedBy }]);
});

test('a mangled name stays, with its demangled form beside it', async () => {
  const [{ frames }] = await read(
    backtrace('/a.so (_ZN4game4drawEi+8)', '/a.so (_RNvCs1234_5crate4main+4)', '/a.so (_Z9short+4)'),
  );
  expect(frames[0]).toMatchObject({ symbol: '_ZN4game4drawEi', demangled: 'game::draw(int)' });
  expect(frames[1].demangled).toBe('crate::main');
  expect(frames[2]).not.toHaveProperty('demangled');
});

test.each([
  [0, 'arm'],
  [1, 'arm64'],
])('a protobuf tombstone of architecture %i', async (arch, abi) => {
  const frames = [{ pc: '0x1234', demangled: 'game::draw(int)', symbolOffset: 8, buildId: 'abcdef01' }];
  const facts = { pid: 70, tid: 71, threadName: 'worker', faultAddress: '0xb400007a2a46b001', stackPointer: '0x7000' };
  const [crash] = await read(protoTombstone(arch));
  expect(crash).toMatchObject({ ...facts, abi, frames, abortDetails: ['more'] });
  expect(crash.abortMessage).toMatch(/^bad ./);
});

test('a protobuf or an export that is cut short gives its start, with a warning', async () => {
  const warnings = [];
  const exported = LAYOUTS.find(({ name }) => name === 'Studio export').write(syntheticLog(1, false).entries);
  expect(await read(protoTombstone().subarray(0, -40), (text) => warnings.push(text))).toMatchObject([
    { signal: 'SIGSEGV' },
  ]);
  expect(await read(exported.slice(0, -30), (text) => warnings.push(text))).toHaveLength(4);
  expect(warnings).toEqual([expect.stringContaining('cut short'), expect.stringContaining('cut short')]);
});

test('a zip archive that is damaged is refused', async () => {
  await expect(readAll('PK\x03\x04rest')).rejects.toThrow(UserError);
});
