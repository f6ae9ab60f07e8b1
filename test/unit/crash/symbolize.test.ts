// Against examples/jni's library and the real llvm-symbolizer.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { zipFiles } from '../../../scripts/support/toolchain.js';
import { UserError } from '../../../src/core/errors.js';
import { packageFile } from '../../../src/core/package-root.js';
import { formatCrash } from '../../../src/crash/format/format.js';
import { symbolize } from '../../../src/crash/symbolize/symbolize.js';
import { read } from './support.js';

const SYMBOL = 'Java_com_example_jni_Checksum_add';
const SOURCE = packageFile('examples/jni/native/checksum.c');
const lineOf = (text) =>
  readFileSync(SOURCE, 'utf8')
    .split('\n')
    .findIndex((line) => line.includes(text)) + 1;

describe.runIf(process.platform === 'linux' && process.arch === 'x64')('symbolize', () => {
  let root, built, apk, stripped, buildId, pc, offset;

  beforeAll(async () => {
    root = mkdtempSync(join(tmpdir(), 'symbols é '));
    [built, apk, stripped] = ['built', 'app.apk', 'libchecksum.so'].map((name) => join(root, name));
    const { stdout: library } = await execa('node', [packageFile('examples/jni/build.mjs'), built, '--host']);
    writeFileSync(apk, await zipFiles({ 'lib/x86_64/libchecksum.so': readFileSync(library) }));
    await execa('strip', ['-o', stripped, library]);
    buildId = /Build ID: (\w+)/.exec((await execa('readelf', ['-n', library])).stdout)[1];
    const listing = (await execa('objdump', ['-dl', `--disassemble=${SYMBOL}`, library])).stdout;
    pc = new RegExp(`checksum.c:${lineOf('is NULL here')}\\b[^]*?\\n +(\\w+):\\t`).exec(listing)[1];
    offset = parseInt(pc, 16) - parseInt(new RegExp(`(\\w+) <${SYMBOL}>:`).exec(listing)[1], 16);
  });
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  afterEach(() => vi.unstubAllEnvs());

  async function run(frame, paths, { abi = 'x86_64', deployed = [] } = {}) {
    const [crash] = await read(
      `ABI: '${abi}'\npid: 1, tid: 1\nbacktrace:\n#00 pc ${pc}  /data/local/tmp/artrun/x/${frame}`,
    );
    const warnings = await symbolize([crash], paths, deployed);
    return { crash, warnings, lines: crash.frames[0].source?.map(({ line }) => line) };
  }
  const found = () => ({ warnings: [], lines: [lineOf('is NULL here'), lineOf('add_byte(sum')] });
  const refused = (reason) => ({ warnings: [expect.stringContaining(reason)], lines: undefined });

  test('gives the line of an inlined function, then its caller', async () => {
    const result = await run(`libchecksum.so (BuildId: ${buildId})`, [built]);
    expect(result).toMatchObject(found());
    expect(formatCrash(result.crash).slice(0, 2)).toEqual([
      `add_byte  ${SOURCE}:${result.lines[0]} (inlined)`,
      `${SYMBOL}  ${SOURCE}:${result.lines[1]}`,
    ]);
  });

  test('finds a library in an APK by its build id alone, past a stripped copy', async () => {
    expect(await run(`base.apk (offset 0x4000) (BuildId: ${buildId})`, [stripped, apk])).toMatchObject(found());
  });

  test('without a build id, trusts only symbols that agree or the archive that was deployed', async () => {
    expect(await run(`libchecksum.so (${SYMBOL}+${offset})`, [built])).toMatchObject(found());
    expect(await run('libchecksum.so', [built], { deployed: [apk] })).toMatchObject(found());
    expect(await run(`libchecksum.so (${SYMBOL}+${offset + 16})`, [built])).toMatchObject(refused('do not confirm'));
    expect(await run('libchecksum.so', [built])).toMatchObject(refused('no build id'));
  });

  test('warns rather than give a wrong line', async () => {
    const frame = `libchecksum.so (BuildId: ${buildId})`;
    expect(await run('libchecksum.so (BuildId: 0123456789abcdef)', [built])).toMatchObject(refused('another build'));
    expect(await run(frame, [built], { abi: 'arm64' })).toMatchObject(refused('is for x86_64'));
    expect(await run(frame, [stripped])).toMatchObject(refused('no line information'));
    expect(await run('libother.so', [built])).toMatchObject(refused('no library under --symbols matches libother.so'));
  });

  test('says when there is no symbolizer', async () => {
    for (const name of ['PATH', 'HOME', 'ANDROID_HOME', 'ANDROID_SDK_ROOT', 'ANDROID_NDK_HOME', 'ANDROID_NDK_ROOT'])
      vi.stubEnv(name, root);
    expect(await run(`libchecksum.so (BuildId: ${buildId})`, [built])).toMatchObject(refused('no llvm-symbolizer'));
  });

  test('a missing path is an error, even with no crash', async () => {
    await expect(symbolize([], [join(root, 'absent')])).rejects.toThrow(UserError);
  });
});
