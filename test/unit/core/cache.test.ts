import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { renamePatiently } from '../../../src/core/atomic-file.js';
import { cachedFolder, cachedValue, makeScratchFolder } from '../../../src/core/cache.js';
import { clearCache, trimCache } from '../../../src/core/cache/eviction.js';
import { hashFile } from '../../../src/core/hash.js';
import { project } from '../../support/cli.js';

// Real, but for the failures that this machine cannot be made to have.
vi.mock('node:fs', async (original) => {
  const real = await original<typeof fs>();
  const { renameSync, statfsSync, openSync } = real;
  return { ...real, renameSync: vi.fn(renameSync), statfsSync: vi.fn(statfsSync), openSync: vi.fn(openSync) };
});

const FILES = { 'small.txt': 'small', 'deep/large.bin': 'large'.repeat(300_000) };
let cache, fills;

function fill(folder) {
  fills++;
  fs.mkdirSync(join(folder, 'deep'));
  for (const [name, content] of Object.entries(FILES)) fs.writeFileSync(join(folder, name), content);
}
const entry = (key = 'key') => cachedFolder('kind', key, fill);
const filesIn = (folder) =>
  fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => join(folder, name))
    .filter((path) => fs.statSync(path).isFile());
const isWhole = (folder) =>
  Object.entries(FILES).every(([name, content]) => fs.readFileSync(join(folder, name), 'utf8') === content);
const systemError = (code) => Object.assign(new Error(code), { code });
const refuse = (code) => () => {
  throw systemError(code);
};

function useCache(path) {
  vi.stubEnv('ARTRUN_CACHE_DIR', (cache = path));
}

beforeEach(() => {
  useCache(project());
  fills = 0;
});

afterEach(() => {
  vi.unstubAllEnvs();
  vi.resetAllMocks();
  vi.restoreAllMocks();
});

const DAMAGE = {
  removed: (path) => fs.rmSync(path),
  emptied: (path) => fs.truncateSync(path),
  'cut short': (path) => fs.truncateSync(path, fs.statSync(path).size - 1),
  zeroed: (path) => fs.writeFileSync(path, Buffer.alloc(fs.statSync(path).size)),
  'changed in one bit, with its date kept': (path) => {
    const [content, { atime, mtime }] = [fs.readFileSync(path), fs.statSync(path)];
    content[content.length - 1] ^= 1;
    fs.writeFileSync(path, content);
    fs.utimesSync(path, atime, mtime);
  },
};

describe.each(Object.entries(DAMAGE))('a file that is %s', (_, damage) => {
  test('has its folder made again, once', async () => {
    await entry();
    const files = filesIn(join(cache, 'entries', 'kind'));
    expect(files).toHaveLength(3);
    for (const [index, file] of files.entries()) {
      damage(file);
      expect(isWhole(await entry())).toBe(true);
      await entry();
      expect(fills).toBe(index + 2);
    }
  });

  test('has its value computed again, once', async () => {
    const value = () => cachedValue('kind', 'key', async () => ++fills);
    expect([await value(), await value()]).toEqual([1, 1]);
    filesIn(join(cache, 'entries', 'kind')).forEach(damage);
    expect([await value(), await value()]).toEqual([2, 2]);
  });

  test('gives no wrong hash', () => {
    const path = join(project(FILES), 'deep/large.bin');
    vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 10_000);
    const hash = hashFile(path);
    const memos = filesIn(join(cache, 'entries', 'hashes'));
    expect(memos).toHaveLength(1);
    memos.forEach(damage);
    expect(hashFile(path)).toBe(hash);
  });
});

test('a folder holds only what was put in it, even if that is nothing', async () => {
  const empty = () => cachedFolder('kind', 'key', () => void fills++);
  expect(fs.readdirSync(await empty())).toEqual([]);
  await empty();
  expect(fills).toBe(1);
});

test('a restored cache is used, and its large files are read only the first time', async () => {
  await entry();
  const copy = project();
  fs.cpSync(cache, copy, { recursive: true });
  useCache(copy);
  const readsLargeFile = async () => {
    vi.mocked(fs.openSync).mockClear();
    await entry();
    return vi.mocked(fs.openSync).mock.calls.some(([path]) => String(path).endsWith('large.bin'));
  };
  expect([await readsLargeFile(), await readsLargeFile(), fills]).toEqual([true, false, 1]);
});

test('two makers of one entry end with the same folder', async () => {
  const [first, second] = await Promise.all([entry(), entry()]);
  expect([first, isWhole(first)]).toEqual([second, true]);
});

test('a failure to fill is passed on, and leaves no entry', async () => {
  await expect(cachedFolder('kind', 'key', refuse('ENOENT'))).rejects.toThrow('ENOENT');
  expect(isWhole(await entry())).toBe(true);
});

describe('a cache that cannot be written', () => {
  test.each([
    ['it cannot be made', () => useCache(join(project({ file: '' }), 'file', 'cache'))],
    ['its disk is full', () => vi.mocked(fs.statfsSync).mockReturnValue({ blocks: 9, bavail: 0, bsize: 4096 })],
    ['no entry can be put in it', () => useCache(project({ 'entries/kind': '', 'entries/values': '' }))],
  ])('costs only time when %s', async (_, spoil) => {
    spoil();
    expect(isWhole(await entry())).toBe(true);
    expect(await cachedValue('values', 'key', async () => 7)).toBe(7);
    expect(fs.readdirSync(makeScratchFolder())).toEqual([]);
    await entry();
    expect(fills).toBe(1);
  });

  test('costs only time when its disk fills up under a tool', async () => {
    const folder = await cachedFolder('kind', 'key', (draft) => {
      if (!draft.startsWith(cache)) return fill(draft);
      vi.mocked(fs.statfsSync).mockReturnValue({ blocks: 9, bavail: 0, bsize: 4096 });
      throw new Error('the tool failed');
    });
    expect(isWhole(folder)).toBe(true);
  });
});

test("a cache with the class path's separator in its path gives paths without it", async () => {
  useCache(join(project(), `job 12${delimiter}30`));
  const paths = [await entry(), await entry(), makeScratchFolder()];
  expect(paths.join()).not.toContain(delimiter);
  expect([fills, isWhole(paths[0]), fs.realpathSync(paths[0]).startsWith(cache)]).toEqual([1, true, true]);
});

test('clearing spares what another process is using, until that has died', async () => {
  const old = await entry('old');
  fs.utimesSync(join(old, '..'), 1, 1);
  const script = `const { cachedFolder, makeScratchFolder } = await import('./src/core/cache.ts');
    console.log(JSON.stringify([await cachedFolder('kind', 'live', () => {}), makeScratchFolder()]));
    setInterval(() => {}, 1000);`;
  const build = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script]);
  onTestFinished(() => void build.kill());
  const live = JSON.parse(await once(build.stdout, 'data'));
  clearCache();
  expect([old, ...live].map(fs.existsSync)).toEqual([false, true, true]);
  build.kill('SIGKILL');
  await once(build, 'exit');
  clearCache();
  expect(live.map(fs.existsSync)).toEqual([false, false]);
});

function usedDaysAgo(folder, days) {
  const time = Date.now() / 1000 - days * 86_400;
  fs.utimesSync(join(folder, '..'), time, time);
}

test('trimming drops what two weeks have not used, though there is room', async () => {
  const folders = [await entry('a'), await entry('b')];
  usedDaysAgo(folders[0], 15);
  usedDaysAgo(folders[1], 13);
  trimCache(Infinity);
  expect(folders.map(fs.existsSync)).toEqual([false, true]);
});

test('trimming drops the least recently used, but nothing of the last hour', async () => {
  const folders = [await entry('a'), await entry('b'), await entry('c')];
  usedDaysAgo(folders[0], 2);
  usedDaysAgo(folders[1], 1);
  trimCache(4_000_000);
  expect(folders.map(fs.existsSync)).toEqual([false, true, true]);
  trimCache(0);
  expect(folders.map(fs.existsSync)).toEqual([false, false, true]);
});

test.each([
  ['win32', 'EPERM', true],
  ['win32', 'EBUSY', true],
  ['win32', 'ENOENT', false],
  ['linux', 'EPERM', false],
])('on %s a rename that meets %s is tried again: %s', (platform, code, isRetried) => {
  const folder = project({ from: '' });
  vi.spyOn(process, 'platform', 'get').mockReturnValue(platform);
  vi.mocked(fs.renameSync).mockImplementationOnce(refuse(code)).mockImplementationOnce(refuse(code));
  const rename = () => renamePatiently(join(folder, 'from'), join(folder, 'to'));
  if (isRetried) rename();
  else expect(rename).toThrow(code);
  expect(fs.readdirSync(folder)).toEqual([isRetried ? 'to' : 'from']);
});
