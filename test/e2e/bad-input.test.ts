// Each mistake gets a short error with its cause, the next step and its exit status.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { buildApk, JUNIT_4, JUNIT_5, mavenJars, zipFiles } from '../../scripts/support/toolchain.js';
import { startSmallDevice } from '../fixtures/small-device.js';
import { withoutTools } from '../fixtures/workflow/bare-machine.js';
import { freePort } from '../fixtures/workflow/ports.js';
import { artrun, project, runTests } from '../support/cli.js';
import { hasVirtualDevice, useDevice } from '../support/device.js';

const device = useDevice();
const testClass = (folder, name, body = '') => ({
  [`${folder}/${name}.java`]: `package ${folder}; public class ${name} { @org.junit.Test public void works() { ${body} } }`,
});
const SOURCES = {
  ...testClass('one', 'SameTest'),
  ...testClass('two', 'SameTest'),
  ...testClass('one', 'ParserTest', 'new app.Parser();'),
  'app/Parser.java': 'package app; public class Parser {}',
};
let apk;
beforeAll(async () => void (apk = await buildApk({ sources: SOURCES, libraries: [JUNIT_4], omit: '^app/' })));

function expectError({ exitCode, stdout, stderr }, status, pattern) {
  const error = stderr.slice(stderr.indexOf('error: '));
  expect(error).toMatch(pattern);
  expect(error).toMatch(/^error: .+(\n {2}.+){1,5}$/);
  expect(stdout + stderr).not.toMatch(/^\s+at /m);
  expect(exitCode).toBe(status);
}

describe('status 2', () => {
  const run = (words, options) => artrun(['test', '-s', device.serial, ...words], options);

  test.each([
    ['missing', () => undefined, /no such file: .*x\.apk/],
    ['empty', () => '', /x\.apk is empty/],
    ['truncated', () => readFileSync(apk).subarray(0, 5000), /x\.apk .*(cut short|truncated)/],
    ['no zip', () => 'hello', /x\.apk is .*not a zip/],
    ['without DEX', () => zipFiles({ 'a.txt': '' }), /x\.apk .*no .*dex/i],
    ['a jar of class files', async () => readFileSync((await mavenJars([JUNIT_4]))[0]), /class files[^]*--classpath/],
  ])('an APK that is %s', async (_, make, pattern) => {
    const content = await make();
    expectError(
      await run(['--apk', 'x.apk'], { cwd: project(content === undefined ? {} : { 'x.apk': content }) }),
      2,
      pattern,
    );
  });

  test.each([
    [['--class', 'PraserTest'], /no class named PraserTest[^]*did you mean one\.ParserTest/],
    [['--suite', 'ParserTset'], /ParserTset[^]*did you mean one\.ParserTest/],
    [['--class', 'ParserTest#work'], /did you mean .*works/],
    [['--class', 'SameTest'], /one\.SameTest[^]*two\.SameTest/],
    [['--filter', '*Nothing*'], /no test[^]*\*Nothing\*/],
    [['--stack-size', 'big'], /--stack-size[^]*8m/],
    [['--timeout', '-1'], /--timeout/],
    [['--shard', '3/2'], /--shard 3\/2/],
    [['--junit', '/dev/null/a.xml'], /a\.xml/],
  ])('%j', async (words, pattern) => expectError(await run(['--apk', apk, ...words]), 2, pattern));

  test('an APK without the launcher and engine that a class needs', async () => {
    const sources = {
      'R.java': 'class R { @org.junit.jupiter.api.Test @org.junit.jupiter.api.Timeout(9) void a() {} }',
    };
    const bare = await buildApk({ sources, libraries: [`org.junit.jupiter:junit-jupiter-api:${JUNIT_5}`] });
    expectError(await run(['--apk', bare]), 2, /androidTest\w+\(.org\.junit\.platform:junit-platform-launcher/);
  });
});

test("a class that lacks the app's code fails alone, and asks for a second --apk", async () => {
  const alone = await runTests(device.serial, ['--apk', apk]);
  expect(alone.verdicts.sort()).toEqual(['ParserTest#works failed', 'SameTest#works passed', 'SameTest#works passed']);
  expect(alone.text).toMatch(/hint: .*second --apk/);
  const app = await buildApk({ sources: { 'app/Parser.java': SOURCES['app/Parser.java'] } });
  expect((await runTests(device.serial, ['--apk', apk, '--apk', app])).status).toBe(0);
});

describe('status 3', () => {
  /** Only a server can be made to list a phone that is offline or unauthorised. */
  async function serverListing(devices) {
    const answer = `OKAY${devices.length.toString(16).padStart(4, '0')}${devices}`;
    const server = createServer((socket) => socket.once('data', () => socket.end(answer))).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    return { env: { ADB_SERVER_SOCKET: `tcp:127.0.0.1:${server.address().port}` } };
  }

  test.each([
    ['', /no device is attached/],
    ['a device\nb device\n', /several devices are attached: a, b[^]*--serial/],
    ['a offline\n', /a is offline[^]*reconnect/],
    ['a unauthorized usb:1-1\n', /a is unauthorized[^]*accept/],
  ])('the devices %j', async (devices, pattern) => {
    expectError(await artrun(['test', '--apk', apk], await serverListing(devices)), 3, pattern);
  });

  test('an unknown serial', async () => {
    expectError(await artrun(['test', '--apk', apk, '-s', 'nope']), 3, new RegExp(`nope[^]*${device.serial}`));
  });

  test('no adb', async () => {
    const options = withoutTools();
    options.env.ADB_SERVER_SOCKET = `tcp:127.0.0.1:${await freePort()}`;
    expectError(await artrun(['test', '--apk', apk], options), 3, /adb is neither[^]*platform-tools/);
  });

  test.runIf(hasVirtualDevice)('an ABI that the device lacks', async () => {
    expectError(await artrun(['test', '--apk', apk, '-s', device.serial, '--abi', 'x86']), 3, /no dalvikvm32/);
  });

  test.runIf(hasVirtualDevice)('a full disk', async () => {
    const serial = await startSmallDevice(1024 * 1024);
    const large = await buildApk({
      sources: SOURCES,
      libraries: [JUNIT_4],
      entries: { filler: createHash('shake256', { outputLength: 2 * 1024 * 1024 }).digest() },
    });
    expectError(await artrun(['test', '--apk', large, '-s', serial]), 3, /the disk of \S+ is full/);
    expect((await runTests(serial, ['--apk', apk, '--class', 'one.SameTest'])).status).toBe(0);
  });
});
