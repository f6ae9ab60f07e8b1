import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { FSWatcher } from 'chokidar';
import { expect, onTestFinished, test, vi } from 'vitest';
import { writeFiles } from '../../../scripts/support/toolchain.js';
import { Changes } from '../../../src/features/watch/changes.js';
import { watchEachFile, watchWholeTree } from '../../../src/features/watch/folder-watch.js';
import { RootWatcher } from '../../../src/features/watch/root-watcher.js';
import { project } from '../../support/cli.js';

const listenerFor = (changed) => ({
  isIgnored: (path) => path.endsWith('~'),
  onChange: (path) => changed.push(path),
  onError: (error) => changed.push(error),
});

test.each(['src', 'src/deep/Saved.java'])('a save during the build is told once %s is watched', async (root) => {
  const folder = project({ 'src/Old.java': '' });
  const since = statSync(join(folder, 'src/Old.java')).ctimeMs;
  const save = () => writeFiles(folder, { 'src/deep/Saved.java': 'new' })[0];
  await expect.poll(() => statSync(save()).ctimeMs).toBeGreaterThan(since);

  const changed = [];
  const watcher = new RootWatcher(join(folder, root), since, listenerFor(changed));
  onTestFinished(() => watcher.close());
  await expect.poll(() => changed, { timeout: 20_000 }).toContain(join(folder, 'src/deep/Saved.java'));
  expect(changed).not.toContain(join(folder, 'src/Old.java'));
});

test('a save between the look at a file and the start of its watch is told', async () => {
  const folder = project({ 'Saved.java': '' });
  const since = statSync(join(folder, 'Saved.java')).ctimeMs;
  const changed = [];
  let isSaved = false;
  const isIgnored = (path, stats) => {
    // Asked with the file's stats, just before its watch starts.
    while (stats?.isFile() && !isSaved)
      isSaved = statSync(writeFiles(folder, { 'Saved.java': 'x' })[0]).ctimeMs > since;
    return false;
  };
  const watcher = watchEachFile(folder, since, { ...listenerFor(changed), isIgnored });
  onTestFinished(() => watcher.close());
  await watcher.ready;
  expect(changed).toContain(join(folder, 'Saved.java'));
});

test.each([watchEachFile, watchWholeTree])('%o tells of edits, new files and removals', async (watchFolder) => {
  const folder = project({ 'a/Edited.java': '', 'a/Removed.java': '', 'a/Same.java': '' });
  const changed = [];
  const watcher = watchFolder(folder, Infinity, listenerFor(changed));
  onTestFinished(() => watcher.close());
  await watcher.ready;
  await new Promise((resolve) => setTimeout(resolve, 200));
  const paths = writeFiles(folder, { 'a/Edited.java': 'x', 'a/New.java': '', 'a/Edited.java~': '' });
  rmSync(join(folder, 'a/Removed.java'));
  const expected = [...paths.slice(0, 2), join(folder, 'a/Removed.java')];
  await expect.poll(() => changed, { timeout: 20_000 }).toEqual(expect.arrayContaining(expected));
  expect(changed.filter((path) => /Same|~/.test(path))).toEqual([]);
});

test.runIf(process.platform === 'linux')('running out of watches is told once, with what to do', async () => {
  // The limit is the whole machine's, so the test cannot use it up.
  const add = vi.spyOn(FSWatcher.prototype, 'add');
  const problems = [];
  const changes = new Changes(
    [],
    () => {},
    (message) => problems.push(message),
  );
  onTestFinished(() => changes.close());
  changes.add([project()]);
  for (const code of ['ENOSPC', 'ENOSPC', 'ENOENT'])
    add.mock.contexts[0].emit('error', Object.assign(new Error(), { code }));
  expect(problems).toEqual([expect.stringMatching(/cannot be watched \(ENOSPC\).*max_user_watches/)]);
});
