import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { readFiles, writeFiles } from '../../../scripts/support/toolchain.js';
import { UserError } from '../../../src/core/errors.js';
import { prepareRunFolder, saveCrashReport } from '../../../src/report/saved/run-folder.js';
import { pass, runOf, saveRun, scratch } from './sample-run.js';

test('default folders are numbered, bounded, and ignored by git, and a live one is spared', async () => {
  const project = scratch();
  const live = prepareRunFolder(undefined, project);
  const killed = prepareRunFolder(undefined, project);
  writeFileSync(join(killed, '.artrun-running'), `${spawnSync(process.execPath, ['-v']).pid} ${hostname()}\n`);
  for (let run = 3; run <= 60; run++) {
    expect(basename(await saveRun(prepareRunFolder(undefined, project), []))).toBe(String(run));
  }
  const kept = readdirSync(join(project, '.artrun', 'runs'));
  expect(kept.length).toBeLessThanOrEqual(25);
  expect(kept).toEqual(expect.arrayContaining(['41', '60']));
  expect([existsSync(live), existsSync(killed)]).toEqual([true, false]);
  execaSync('git', ['init', '-q'], { cwd: project });
  expect(execaSync('git', ['status', '--porcelain'], { cwd: project }).stdout).toBe('');
});

test("--out replaces an earlier run and keeps the user's files", async () => {
  const out = scratch();
  const own = { 'notes.txt': 'mine', 'logcat.txt': 'my log', 'crashes/1.txt': 'my crash', 'crashes/x.txt': 'more' };
  writeFiles(out, own);
  await saveRun(prepareRunFolder(out, '.'), runOf([pass('earlier')]));
  expect([saveCrashReport(out, 'a'), saveCrashReport(out, 'b')].map((path) => basename(path))).toEqual([
    '2.txt',
    '3.txt',
  ]);

  await saveRun(prepareRunFolder(out, '.'), runOf([pass('later')]));
  expect(readFileSync(saveCrashReport(out, 'new crash'), 'utf8')).toMatch(/\nnew crash$/);
  const files = Object.fromEntries(Object.entries(readFiles(out)).map(([name, bytes]) => [name, String(bytes)]));
  expect(files).toEqual({
    ...own,
    'events.jsonl': expect.not.stringContaining('earlier'),
    'artrun-logcat.txt': expect.any(String),
    'crashes/2.txt': expect.any(String),
  });
});

test.each(['events.jsonl', 'crashes'])("--out refuses a folder with the user's own %s, and leaves it alone", (name) => {
  const out = scratch();
  writeFiles(out, { [name]: '{"mine":true}' });
  expect(() => prepareRunFolder(out, '.')).toThrow(/artrun did not write/);
  expect(readdirSync(out)).toEqual([name]);
  expect(readFileSync(join(out, name), 'utf8')).toBe('{"mine":true}');
});

test('--out refuses a file, and a folder that another live process writes to', () => {
  const out = scratch();
  writeFiles(out, { file: '', '.artrun-running': `${process.ppid} ${hostname()}\n` });
  expect(() => prepareRunFolder(join(out, 'file'), '.')).toThrow(UserError);
  expect(() => prepareRunFolder(out, '.')).toThrow(/another run/);
});
