// `artrun debug`, with the real jdb.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { execa } from 'execa';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { buildApk, JUNIT_4 } from '../../scripts/support/toolchain.js';
import { startAlteredDevice } from '../fixtures/workflow/altered-device.js';
import { programsApk, smallApk } from '../fixtures/workflow/apks.js';
import { freePort } from '../fixtures/workflow/ports.js';
import { artrun, project, runTests, stopAfterTest, transcript } from '../support/cli.js';
import { hasVirtualDevice, leftovers, useDevice } from '../support/device.js';

const device = useDevice();
let apk;
beforeAll(async () => void (apk = await smallApk()));

/** Returns once artrun says that a debugger can attach. */
async function debug(words, options = {}) {
  const port = await freePort();
  const running = artrun(['debug', '-s', device.serial, '--port', String(port), ...words], options);
  stopAfterTest(running);
  const said = await transcript(running.stderr).until(/jdb -.*\n/);
  return { port, running, said };
}

function attachJdb(port) {
  const address = `com.sun.jdi.SocketAttach:hostname=127.0.0.1,port=${port}`;
  const jdb = execa('jdb', ['-J-XX:TieredStopAtLevel=1', '-connect', address], { reject: false });
  onTestFinished(() => void jdb.kill());
  const { until } = transcript(jdb.stdout, jdb.stderr);
  return {
    started: until(/VM Started[^]*main\[1\]/),
    ask(command, answer) {
      jdb.stdin.write(`${command}\n`);
      return until(answer);
    },
  };
}

async function expectFree(port) {
  const server = createServer().listen(port, '127.0.0.1');
  await once(server, 'listening');
  server.close();
}

test('jdb stops in a test for longer than --timeout, reads a local and continues', async () => {
  const { port, running, said } = await debug(['--apk', apk, '--class', 'MathTest', '--timeout', '0.2']);
  expect(said).toContain('note: a debugged run has no use for --timeout');
  for (const client of ['IntelliJ', 'VS Code', 'jdb']) expect(said).toMatch(new RegExp(`${client}.*${port}`));
  const jdb = attachJdb(port);
  await jdb.started;
  await jdb.ask('stop at demo.MathTest:8', /Deferring breakpoint/);
  await jdb.ask('cont', /Breakpoint hit.*MathTest\.adds[^]*\[1\] /);
  expect(await jdb.ask('print sum', /sum = .*\n/)).toContain('sum = 42');
  await new Promise((resolve) => setTimeout(resolve, 400));
  await jdb.ask('cont', /application (exited|has been disconnected)/);
  expect(await running).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^1 passed/) });
  await expect.poll(() => leftovers(device.serial), { timeout: 20_000 }).toEqual([]);
});

test('jdb keeps its VM through a call of the framework', async () => {
  const log = 'Class.forName("android.util.Log").getMethod("i", String.class, String.class).invoke(null, "t", "x");';
  const source = `public class LogTest { @org.junit.Test public void logs() throws Exception { ${log}\n int after = 1; } }`;
  const logging = await buildApk({ sources: { 'LogTest.java': source }, libraries: [JUNIT_4] });
  const { port, running } = await debug(['--apk', logging]);
  const jdb = attachJdb(port);
  await jdb.started;
  await jdb.ask('stop at LogTest:2', /Deferring breakpoint/);
  await jdb.ask('cont', /Breakpoint hit[^]*\[1\] /);
  await jdb.ask('cont', /application (exited|has been disconnected)/);
  expect(await running).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^1 passed/m) });
});

test('jdb stops in a main', async () => {
  const { port, running } = await debug(['--apk', await programsApk(), '--main', 'Words', '--', 'a', 'b']);
  const jdb = attachJdb(port);
  await jdb.started;
  await jdb.ask('stop at demo.Words:8', /Deferring breakpoint/);
  await jdb.ask('cont', /Breakpoint hit[^]*\[1\] /);
  expect(await jdb.ask('print count', /count = .*\n/)).toContain('count = 2');
  await jdb.ask('cont', /application (exited|has been disconnected)/);
  expect(await running).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/^Listening .*\na\0b\0$/) });
});

test('the VM listens on loopback only, and it and the port are gone after Ctrl-C or a kill', async () => {
  const listening = async () => {
    const rows = (await device.shell('cat /proc/net/tcp /proc/net/tcp6'))
      .split('\n')
      .map((row) => row.trim().split(/ +/));
    return rows.filter((row) => row[3] === '0A').map((row) => row[1]);
  };
  const before = await listening();
  for (const signal of ['SIGINT', 'SIGKILL']) {
    const { port, running } = await debug(['--apk', apk]);
    const opened = (await listening()).filter((address) => !before.includes(address));
    expect(opened).toEqual([expect.stringMatching(/^0100007F:/)]);
    running.kill(signal);
    expect((await running).exitCode).toBe(signal === 'SIGINT' ? 130 : undefined);
    await expectFree(port);
    await expect.poll(() => leftovers(device.serial), { timeout: 20_000 }).toEqual([]);
  }
});

test("with no inputs it takes the config's, else the last run's, and says which", async () => {
  const saidIn = async (cwd) => {
    const { running, said } = await debug([], { cwd });
    running.kill('SIGINT');
    await running;
    return said;
  };
  const configured = project({ 'artrun.config.json': JSON.stringify({ apk }) });
  expect(await saidIn(configured)).toContain('using the inputs of the config, artrun.config.json');

  const cwd = project();
  expect((await artrun(['debug', '--port', String(await freePort())], { cwd })).stderr).toContain('there is no code');
  await runTests(device.serial, ['--apk', apk, '--class', 'MoodTest#isHappy'], { cwd });
  expect(await saidIn(cwd)).toMatch(/using the inputs of the last run: --apk .*MoodTest#isHappy[^]*running 1 test/);
});

test('a busy port is an error', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const { port } = server.address();
  const { exitCode, stderr } = await artrun(['debug', '-s', device.serial, '--apk', apk, '--port', String(port)]);
  expect(exitCode).toBe(2);
  expect(stderr).toMatch(new RegExp(`port ${port} is already in use\n.*--port`));
});

test.runIf(hasVirtualDevice)('an agent that does not load is an error, and nothing runs', async () => {
  const { serial } = await startAlteredDevice({ without: 'libjdwp.so' });
  for (const inputs of [[apk], [await programsApk(), '--main', 'Words', '--', 'ran']]) {
    const words = ['debug', '-s', serial, '--port', String(await freePort()), '--apk', ...inputs];
    const { exitCode, stdout, stderr } = await artrun(words);
    expect(stderr).toContain(`the debugging agent libjdwp.so did not load on ${serial}`);
    expect(stderr).not.toContain('Ready');
    expect(stdout).not.toMatch(/[1-9] passed|ran/);
    expect(exitCode).toBe(3);
  }
});
