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
  hasApk: true,
  hasProjectFiles: false,
  hasAppProcess: true,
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
  ['method', { apiLevel: 29 }, 'java.util.List.of(Object): List, which came with API 30'],
  ['junit', { apiLevel: 29 }, 'this JUnit is too new for API 29'],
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

test('a hint fits the input', () => {
  for (const name of ['app-class', 'for-name', 'verify']) {
    expect(hint(traces[name], { hasApk: false })).not.toMatch(/apk|made its DEX/i);
  }
  expect(hint('java.io.FileNotFoundException: target/a.txt', { hasProjectFiles: true })).toBeUndefined();
});

test('a newer device is advised only where one has the API', () => {
  expect(hint(traces['platform-class'])).toMatch(/which no API level up to \d+ has$/);
  expect(hint(traces.method)).toMatch(/although Android has it since API 30$/);
  const reflected = 'java.lang.NoClassDefFoundError: Failed resolution of: Ljava/lang/ClassValue;';
  expect(hint(`${reflected}\n\tat java.lang.Class.getMethods(C)\n\tat org.junit.A.b(A)`)).not.toContain('JUnit');
});

test("a member that Android's copy of a library lacks is told as such", () => {
  const message = `No virtual method toMap()Ljava/util/Map; in class Lorg/json/JSONObject; or its super classes (declaration of 'org.json.JSONObject' appears in /apex/a.jar)`;
  expect(hint(`java.lang.NoSuchMethodError: ${message}`)).toContain('Android has its own org.json.JSONObject');
});

test('other failures get no hint, nor do suppressed ones', () => {
  expect(
    hint('java.lang.AssertionError: java.lang.OutOfMemoryError\n\tSuppressed: java.lang.StackOverflowError'),
  ).toBeUndefined();
  expect(hint(traces.framework, { launcher: 'app_process' })).not.toContain('--launcher');
});

test('a class file made at run time is not taken for a missing class', () => {
  const trace = `java.lang.ClassNotFoundException: a.B$ByteBuddy$1
\tat java.lang.Class.classForName(Native Method)
Caused by: java.lang.UnsupportedOperationException: can't load this type of class file
\tat java.lang.ClassLoader.defineClass(ClassLoader.java:591)`;
  expect(hint(trace)).toContain('ART loads only DEX');
  expect(hint('java.lang.UnsupportedOperationException: remove')).toBeUndefined();
});

test("a library that is aligned for smaller pages than the device's is not taken for a missing one", () => {
  const refusal =
    'dlopen failed: "/data/local/tmp/libold.so" program alignment (4096) cannot be smaller than system page size (16384)';
  expect(hint(`java.lang.UnsatisfiedLinkError: ${refusal}`)).toContain('max-page-size=16384');
});
