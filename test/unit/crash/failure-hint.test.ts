import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { hintForFailure } from '../../../src/crash/diagnose/failure-hint.js';
import { captured } from './support.js';

const traces = JSON.parse(readFileSync(captured('failures.json'), 'utf8'));
const CONTEXT = {
  apiLevel: 30,
  abi: 'x86_64',
  archiveAbis: [],
  archiveCount: 1,
  launcher: 'dalvikvm',
  stackSize: '8m',
  heap: '1g',
  log: [],
};

function hint(trace, context = {}) {
  const [, type, message = ''] = /^([\w.$]+)(?:: (.*))?/.exec(trace);
  return hintForFailure({ type, message, trace, isAssertion: false }, { ...CONTEXT, ...context });
}

test.each([
  ['stack', {}, 'try --stack-size 32m'],
  ['heap', {}, 'try --heap 2g'],
  ['verify', {}, 'rejected com.example.Faults$Unverifiable: [0x3] return-object not expected;'],
  ['method', {}, 'this device (API 30) lacks java.util.List.of'],
  ['platform-class', {}, 'this device (API 30) lacks java.net.http.HttpClient'],
  ['app-class', {}, "add the app's APK with a second --apk"],
  ['app-class', { archiveCount: 2 }, 'com.example.Faults$Omitted is in none of the inputs'],
  ['for-name', {}, 'com.example.Absent is not in the input'],
  ['junit', {}, 'this JUnit is too new for API 30'],
  ['no-library', {}, 'under lib/x86_64/'],
  ['no-library', { archiveAbis: ['arm64-v8a'] }, 'are for arm64-v8a, but the VM is x86_64'],
  ['wrong-library', {}, 'not built for x86_64'],
  ['not-loaded', {}, 'call System.loadLibrary first'],
  ['framework', {}, '--launcher app_process'],
])('the real failure %s, given %j', (name, context, expected) => {
  expect(hint(traces[name], context)).toContain(expected);
});

test("the verifier's reason is taken from the log where the message lacks it", () => {
  const log = [{ message: 'void a.B.c() failed to verify: void a.B.c(): [0x1] bad register' }];
  expect(hint('java.lang.VerifyError: Verifier rejected class a.B due to bad method', { log })).toContain(
    '[0x1] bad register',
  );
});

test("a missing file of the project's folder suggests --push, and no other does", () => {
  expect(hint('java.nio.file.NoSuchFileException: src/test/resources/a.txt')).toContain('--push');
  expect(hint('java.io.FileNotFoundException: /data/src/a.txt (No such file or directory)')).toBeUndefined();
});

test('other failures get no hint, nor do suppressed ones', () => {
  expect(
    hint('java.lang.AssertionError: java.lang.OutOfMemoryError\n\tSuppressed: java.lang.StackOverflowError'),
  ).toBeUndefined();
  expect(hint(traces.framework, { launcher: 'app_process' })).not.toContain('--launcher');
});
