import { appendFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { writeFiles } from '../../../scripts/support/toolchain.js';
import { fileEntries } from '../../../src/device/project-files.js';
import { listProjectFiles } from '../../../src/inputs/project-files/listing.js';
import { project } from '../../support/cli.js';

/** As far as a class file says its name. */
const CLASS_P_A = Buffer.from('cafebabe000000340003070002010003702f4100210001', 'hex');

const empty = (...names) => Object.fromEntries(names.map((name) => [name, '']));
const git = (cwd, ...words) => execa('git', words, { cwd });

/** The files of a build in `root`, as its module in `folder` sees them. */
async function listed(root, { folder = root, outputs = [], limits = undefined } = {}) {
  const buildFolder = join(folder, 'target');
  const entries = [{ path: join(buildFolder, 'test-classes') }];
  const module = { folder, buildFolder, entries, tests: { workingFolder: folder } };
  const notices = [];
  const request = { outputs, onNotice: (notice) => notices.push(notice) };
  const files = (await listProjectFiles([{ root, buildFolders: [buildFolder] }], [module], request, limits))(module);
  const namesOf = (list) => list.map(({ name }) => name).sort();
  return { ...files, notices, sent: namesOf(files.project.files), withheld: namesOf(files.project.withheld) };
}

test("a module's files and resources are sent, without classes, by-products and tools' settings", async () => {
  const sent = ['pom.xml', 'src/test/resources/.hidden', 'target/generated/x', 'target/test-classes/data/A.class'];
  const withheld = ['.mvn/maven.config', 'local.properties', 'target/library-1.jar', 'web/node_modules/x'];
  const root = project({
    ...empty(...sent, ...withheld, 'results.xml', '.artrun/history.json', 'target/surefire-reports/x.xml'),
    ...{ 'target/test-classes/p/A.class': CLASS_P_A, 'target/test-classes/data/A.class': CLASS_P_A },
  });
  const files = await listed(root, { outputs: [join(root, 'results.xml')] });
  expect(files).toMatchObject({ sent, withheld, notices: [], workingFolder: '' });
  expect(files.project.folders).toContain('target/test-classes/p');
  expect([...files.resourceRoots.values()]).toEqual(['target/test-classes']);
});

test.each([true, false])('secrets stay at home, in a repository (%s) or a download', async (isRepository) => {
  const sent = ['src/test/resources/server.jks', 'target/generated/x.log', 'target/test-classes/.env', 'web/a.txt'];
  const secrets = ['ci/.env.local', 'ci/prod.env', 'keys/Release.JKS', 'keys/upload.p12', 'keystore.properties'];
  const ignored = ['config/token.json', 'out/deep/x', 'web/b.log'];
  const root = project({ ...empty(...sent, ...secrets, ...ignored), '.gitignore': 'target\nout/\n*.log\ntoken.json' });
  symlinkSync(project({ id_demo: '' }), join(root, 'outside'));
  symlinkSync(join(root, 'out', 'deep', 'x'), join(root, 'alias'));
  symlinkSync(join(root, 'web'), join(root, 'www'));
  if (isRepository) await git(root, 'init', '-q');
  const files = await listed(root);
  expect(files.sent).toEqual([...sent, 'www/a.txt']);
  expect(files.withheld.filter((name) => !name.startsWith('.git'))).toEqual(
    [...secrets, ...ignored, 'alias', 'outside/id_demo', 'www/b.log'].sort(),
  );
});

test("the layout is the repository's, and git has the say on what it tracks, in a submodule too", async () => {
  const top = project({
    ...empty(
      'java/pom.xml',
      'spec/kept.log',
      'spec/other.log',
      'java/core/target/test-classes/x',
      'vendor/data',
      'vendor/key',
    ),
    ...{ '.gitignore': '*.log\ntarget\nscratch', 'vendor/.gitignore': 'key', 'scratch/copy/data.txt': '' },
  });
  await git(top, 'init', '-q');
  await git(top, 'add', '-f', 'spec/kept.log');
  await git(join(top, 'vendor'), 'init', '-q');
  expect(await listed(join(top, 'java'), { folder: join(top, 'java', 'core') })).toMatchObject({
    sent: ['java/core/target/test-classes/x', 'java/pom.xml', 'spec/kept.log', 'vendor/.gitignore', 'vendor/data'],
    workingFolder: 'java/core',
  });
  // A project that its repository ignores is no part of it.
  expect((await listed(join(top, 'scratch', 'copy'))).sent).toEqual(['data.txt']);
});

test('past a limit less is sent, and the rest has placeholders', async () => {
  const sizes = { 'far/w': 1000, 'm/big/x': 100, 'm/src/test/y': 10, 'm/target/test-classes/z': 1 };
  const root = project(Object.fromEntries(Object.entries(sizes).map(([name, size]) => [name, 'x'.repeat(size)])));
  const within = (bytes, count = 100) => listed(root, { folder: join(root, 'm'), limits: { bytes, count } });
  expect(await within(1111)).toMatchObject({ withheld: [], notices: [] });
  expect(await within(1110)).toMatchObject({
    withheld: ['far/w'],
    notices: [expect.stringContaining('tested modules')],
  });
  expect(await within(1111, 2)).toMatchObject({ withheld: ['far/w', 'm/big/x'] });
  await expect(within(10)).rejects.toThrow('of resources and files');
});

test('a large folder that stays at home is one placeholder', async () => {
  const root = project({ ...empty(...Array.from({ length: 1001 }, (_, index) => `.venv/${index}`)), '.idea/x': '' });
  expect((await listed(root)).project.withheld).toMatchObject([{ name: '.idea/x' }, { name: '.venv', isFolder: true }]);
});

test('an edit changes one of the entries that are sent', async () => {
  const files = Array.from({ length: 64 }, (_, index) => [`data/${index}`, Buffer.alloc(48 * 1024)]);
  const root = project({ ...Object.fromEntries(files), 'target/test-classes/x': '' });
  const entries = async () => fileEntries((await listed(root)).project);
  const before = (await entries()).map(({ name }) => name);
  writeFiles(root, { 'data/7': 'edited' });
  const fresh = (await entries()).filter(({ name }) => !before.includes(name));
  expect([fresh.length, fresh[0].bytes < 512 * 1024]).toEqual([1, true]);
});

test.each([
  ['stays', () => {}, false, 'first'],
  ['grows', (log) => appendFileSync(log, ' and more'), true, 'first and more'],
  ['goes', (log) => rmSync(log), true, undefined],
])(
  'a file that %s after it was hashed is sent as it is, and kept only under a true name',
  async (_, change, isMisnamed, text) => {
    const root = project({ 'run.log': 'first', 'target/test-classes/x': '' });
    const entry = fileEntries((await listed(root)).project).at(-1);
    change(join(root, 'run.log'));
    let tar = '';
    await entry.fill(async (_file, content) => void (tar = Buffer.concat([...content]).toString()));
    expect([entry.isMisnamed, /first[ a-z]*/.exec(tar)?.[0]]).toEqual([isMisnamed, text]);
  },
);
