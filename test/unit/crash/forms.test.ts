import { describe, expect, test } from 'vitest';
import { formatCrash } from '../../../src/crash/format/format.js';
import { EXCEPTION, JAVA_FORMS, MEMORY_FORMS, NATIVE_FORMS } from '../../fixtures/crash/forms.js';
import { backtrace, BANNER, readAll } from './support.js';

async function only(text) {
  const { crashes, hangs } = await readAll(text);
  expect([crashes.length, hangs.length]).toEqual([1, 0]);
  return crashes[0];
}

/** As it comes, and as a mail or an issue quotes it. */
const pastes = (forms: Record<string, string>) =>
  Object.entries(forms).flatMap(([name, text]) => [
    [name, text],
    [`${name}, quoted`, `Here it is:\r\n\r\n${text.replace(/^/gm, '> ').replaceAll('\n', '\r\n')}`],
    [`${name}, fenced`, `\`\`\`${text}\`\`\``],
  ]);

test.each(pastes(JAVA_FORMS))('an exception from %s', async (_, text) => {
  const crash = await only(text);
  expect(crash).toMatchObject({
    exception: 'java.lang.IllegalStateException',
    frames: [{ symbol: 'org.sample.maps.Router.plan', file: 'Router.java', line: 40 }, {}],
    causedBy: [{ exception: 'java.lang.NullPointerException', frames: [{ symbol: 'org.sample.maps.Route.start' }] }],
    diagnosis: { kind: 'null-dereference' },
  });
  if (text.includes('no route')) expect([crash.message, crash.causedBy[0].message]).toEqual(['no route', 'no start']);
  expect(crash.unread).toBeUndefined();
});

test.each(pastes(NATIVE_FORMS))('a native crash from %s', async (_, text) => {
  const crash = await only(text);
  expect(crash).toMatchObject({ kind: 'native', frames: [{}, {}], diagnosis: { kind: 'abort' } });
  expect(crash.unread).toBeUndefined();
  expect(formatCrash(crash).slice(-3, -1)).toEqual([
    expect.stringMatching(/^tiles::Cache::put {2}(libtiles\.so|cache\.cc:31)$/),
    '(1 other frame folded)',
  ]);
});

test.each(pastes(MEMORY_FORMS))('a memory error from %s', async (_, text) => {
  const crash = await only(text);
  expect(crash).toMatchObject({ pid: 812, diagnosis: { summary: expect.stringMatching(/use.after.free/) } });
  expect(crash.unread).toBeUndefined();
  expect(crash.memoryError.stacks).toMatchObject([
    { event: 'freed', frames: [{}, { pc: '0x2000' }] },
    { event: 'allocated', frames: [{ pc: '0x3000' }] },
  ]);
  expect(formatCrash(crash).join('\n')).toMatch(/^tiles::Cache::put[^]*^freed by thread \w+:\n {2}tiles::Cache::drop/m);
});

test("a console's report is found far down a log", async () => {
  const quiet = '03-09 14:05:06.789 1 1 I Quiet : nothing\n'.repeat(600);
  for (const text of [JAVA_FORMS.GrapheneOS, JAVA_FORMS['dumpsys dropbox'], JAVA_FORMS["Crashlytics' page"]]) {
    expect(await only(quiet + text)).toMatchObject({ causedBy: [{}] });
  }
});

test('a trace whose line ends became spaces', async () => {
  const joined = (text) => text.replace(/\n\s*/g, ' ');
  expect(await only(joined(EXCEPTION))).toEqual(await only(EXCEPTION));
  const native = backtrace('/a.so (f+1)', '/b.so', '/c.so (g+1)');
  expect(await only(joined(native))).toEqual(await only(native));
});

describe('nothing is dropped silently', () => {
  test.each([
    ['a tombstone', `${BANNER}\n${backtrace('/a.so')}\n#01 at /b.so\n#02 at /c.so`, [4, 5]],
    ['frames out of order', `${BANNER}\n${backtrace('/a.so', '/b.so', '/c.so')}\n#01 pc 1000 /d.so`, [6]],
    ['an exception', 'FATAL EXCEPTION: main\na.Bad\n\tat a.B.c(B.java:1)\n** a.B.d(B.java:2) **', [4]],
    ['Crashlytics', 'Crashed: Thread: SIGABRT 0x0\n#00 pc 0x1 a.so\nframe #1: 0x2 b.so', [3]],
    ['GrapheneOS', 'type: crash\nsignal: 6 (SIGABRT), code -1 (SI_QUEUE)\nbacktrace:\n  /a.so (at 1b00)', [4]],
  ])('in %s', async (_, text, lines) => {
    const crash = await only(text);
    expect(crash.unread).toMatchObject({ count: lines.length, lines });
    expect(formatCrash(crash).at(-2)).toMatch(
      new RegExp(`^${lines.length} lines? looks? like .*${lines.join(', ')}\\)`),
    );
  });

  test('a trace that is left out beside a crash', async () => {
    const warnings = [];
    const { crashes } = await readAll(`${EXCEPTION}\n${JAVA_FORMS['the log']}`, (text) => void warnings.push(text));
    expect([crashes.length, warnings]).toEqual([1, [expect.stringMatching(/^left out 1 stack trace .* line 2\b/)]]);
  });

  test("the Java frames under a native crash's own", async () => {
    const crash = await only(`${BANNER}\n${backtrace('/data/a.so')}\n  at a.B.c (B.java:4)`);
    expect(formatCrash(crash).slice(1, 3)).toEqual(['called from Java:', '  B.c  B.java:4']);
  });
});

describe('with no signal line', () => {
  const system = (name) => `/system/lib64/libc.so (${name}+4)`;
  const own = Array.from({ length: 20 }, (_, index) => `/data/a.so (f${index}+4)`);

  test.each([
    ['__fortify_fatal', 'failed safety check in libc'],
    ['scudo::reportInvalidChunkState', 'native memory corruption'],
    ['fdsan_error', 'file descriptor misuse'],
    ['__cxa_throw', 'uncaught C++ exception'],
    ['art::JavaVMExt::JniAbort', 'JNI error'],
    ['__assert2', 'failed assertion'],
    ['__pthread_internal_find', 'abort'],
  ])('%s tells the cause, and is shown', async (name, summary) => {
    const crash = await only(backtrace(system('abort'), system(name), ...own));
    expect(crash.diagnosis.summary).toBe(summary);
    expect(formatCrash(crash).slice(0, 2)).toEqual([`${name}  libc.so`, 'f0  a.so']);
  });

  test.each([
    [Array(60).fill('/data/a.so (walk+4)'), 'stack overflow (endless recursion)'],
    [[system('__memcpy'), ...own], 'invalid memory access in __memcpy'],
    [own, 'native crash'],
  ])('a fault is named as far as its frames show it', async (frames, summary) => {
    expect((await only(backtrace(...frames))).diagnosis.summary).toBe(summary);
  });
});
