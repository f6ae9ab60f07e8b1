import { expect, test } from 'vitest';
import { formatHang } from '../../../src/crash/format/format-hang.js';
import { ANR, HANG_FORMS } from '../../fixtures/crash/forms.js';
import { readAll } from './support.js';

test.each(Object.entries(HANG_FORMS))('%s names the lock and its holder', async (_, text) => {
  const { crashes, hangs } = await readAll(text);
  expect([crashes.length, hangs.length, hangs[0].unread]).toEqual([0, 1, undefined]);
  expect(hangs[0].threads.slice(0, 2)).toMatchObject([
    {
      name: 'main',
      state: 'blocked',
      waitsFor: { className: 'org.sample.maps.Tiles', holder: 14 },
      frames: expect.any(Array),
    },
    { name: 'loader', id: 14 },
  ]);
});

test('a deadlock is a cycle, which the stuck thread may only be waiting on', async () => {
  const [hang] = (await readAll(ANR)).hangs;
  expect(hang).toMatchObject({ pid: 812, process: 'org.sample.maps', deadlocks: [[1, 2]] });
  expect(hang.diagnosis.summary).toBe('deadlock ("loader" → "saver" → "loader")');
  expect(formatHang(hang).filter((line) => !line.startsWith(' '))).toEqual([
    'reason: Input dispatching timed out',
    '"main" waits for org.sample.maps.Tiles <0x0aa>, held by "loader"',
    '"loader" waits for org.sample.maps.Store <0x0bb>, held by "saver"',
    '"saver" waits for org.sample.maps.Tiles <0x0aa>, held by "loader"',
    expect.stringMatching(/^hint: .*same order/),
  ]);
});

test("a bug report's dump of every process gives only the deadlocks", async () => {
  const idle = ANR.slice(ANR.indexOf('----- pid 500'));
  const text = `------ VM TRACES JUST NOW (/data/anr/x) ------\n${idle}\n${ANR.slice(ANR.indexOf('-----'))}`;
  expect((await readAll(text)).hangs.map(({ pid }) => pid)).toEqual([812]);
});

test.each([
  ['Native', 'android.os.MessageQueue.nativePollOnce(Native method)', '"main" is idle'],
  ['Native', 'android.os.BinderProxy.transactNative(Native method)', '"main" waits for another process (Binder)'],
  ['Sleeping', 'java.lang.Thread.sleep(Native method)', '"main" sleeps'],
  ['TimedWaiting', 'jdk.internal.misc.Unsafe.park(Native method)', '"main" waits to be woken'],
  ['Runnable', 'a.B.spin(B.java:1)', '"main" is running'],
  [
    'Blocked',
    'a.B.c(B.java:1)\n- waiting to lock <0x1> (a a.B) held by thread 9',
    '"main" waits for a lock that thread 9 holds',
  ],
])('a thread that is %s at %s', async (state, frame, summary) => {
  const { hangs } = await readAll(`"main" prio=5 tid=1 ${state}\n  at ${frame}`);
  expect(hangs).toMatchObject([{ diagnosis: { summary } }]);
});

test('an ANR whose threads could not be dumped still has its reason', async () => {
  const { hangs } = await readAll('Subject: no focus\n\n----- dumping pid: 812 at 5000\nno answer');
  expect(hangs).toMatchObject([{ reason: 'no focus', threads: [] }]);
});

test("the log's notice of an ANR stands only for want of its trace", async () => {
  const notice = ['ANR in org.sample.maps (org.sample.maps/.Main)', 'PID: 812', 'Reason: no focus']
    .map((line) => `E/ActivityManager( 500): ${line}\n`)
    .join('');
  expect((await readAll(notice)).hangs).toMatchObject([{ pid: 812, reason: 'no focus', threads: [] }]);
  expect((await readAll(notice + ANR)).hangs).toMatchObject([{ deadlocks: [[1, 2]] }]);
});

const DIALOG = 'type: ANR\nosVersion: a/b/c:15\npackage: org.sample.maps:3\n\n';
const REASON = 'Input dispatching timed out';

test.each([
  [`${DIALOG}info: ANR in org.sample.maps\nPID: 812\nReason: ${REASON}\n`, { process: 'org.sample.maps', pid: 812 }],
  [`${DIALOG}ANR in org.sample.maps\nPID: 812\nReason: ${REASON}\n`, { process: 'org.sample.maps', pid: 812 }],
  [`${DIALOG}Subject: ${REASON}\nRssKb: 1\n`, { process: 'org.sample.maps' }],
  [`Subject: ${REASON}\nRssKb: 1\n`, { threads: [] }],
  [DIALOG + ANR, { pid: 812, deadlocks: [[1, 2]] }],
])('an ANR is one hang, with threads or without: %#', async (text, facts) => {
  expect(await readAll(text)).toMatchObject({ crashes: [], hangs: [{ reason: REASON, ...facts }] });
});
