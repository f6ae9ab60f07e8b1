import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../../scripts/support/toolchain.js';
import { listProjectFiles } from '../../../src/inputs/project-files/listing.js';
import { fileEntries } from '../../../src/device/project-files.js';
import { project } from '../../support/cli.js';

/** As far as a class file says its name. */
const CLASS_P_A = Buffer.from('cafebabe000000340003070002010003702f4100210001', 'hex');

const moduleAt = (module) => ({
  ...{ module, workingFolder: module, buildFolder: join(module, 'target'), runsTests: true },
  classFolders: [join(module, 'target', 'test-classes')],
});
const namesIn = ({ files }) => files.files.map(({ name }) => name).sort();
const empty = (...names) => Object.fromEntries(names.map((name) => [name, '']));

test("a module's files and resources are listed, without classes, by-products and tools' settings", () => {
  const sent = ['pom.xml', 'src/test/resources/.hidden', 'target/generated/x', 'target/test-classes/data/A.class'];
  const root = project({
    ...empty(...sent, '.env', '.git/HEAD', 'local.properties', 'web/node_modules/x', 'results.xml'),
    ...empty('target/library-1.jar', 'target/surefire-reports/x.xml'),
    ...{ 'target/test-classes/p/A.class': CLASS_P_A, 'target/test-classes/data/A.class': CLASS_P_A },
  });
  const listed = listProjectFiles([moduleAt(root)], [join(root, 'results.xml')]);
  expect([namesIn(listed), listed.notices]).toEqual([sent, []]);
  expect(listed.files.folders).toContain('target/test-classes/p');
  expect(listed.files.resourceRoots).toMatchObject([{ name: 'target/test-classes' }]);
});

test('modules keep their own resources, and a path that they disagree on is named', () => {
  const modules = ['a', 'b'].map((text) =>
    moduleAt(project({ 'pom.xml': text, 'data/same': '', 'data/other': text, 'target/test-classes/x': text })),
  );
  const listed = listProjectFiles(modules, []);
  expect(namesIn(listed)).toEqual(['.resources/1/x', 'data/other', 'data/same', 'pom.xml', 'target/test-classes/x']);
  expect(listed.notices).toEqual([expect.stringContaining("the first one's data/other;")]);
});

test('past a limit less is sent, and the run says so', () => {
  const root = project({ 'big/x': 'x'.repeat(100), 'src/test/y': 'y'.repeat(10), 'target/test-classes/z': 'z' });
  const within = (bytes, count = 100) => listProjectFiles([moduleAt(root)], [], { bytes, count });
  expect([namesIn(within(111)).length, within(111).notices]).toEqual([3, []]);
  expect(namesIn(within(110))).toEqual(['src/test/y', 'target/test-classes/z']);
  expect(within(110).notices).toEqual([expect.stringContaining('only its resources and src/test')]);
  for (const none of [within(10), within(111, 2)])
    expect(none).toEqual({ notices: [expect.stringContaining('none is sent')] });
});

test('an edit changes one of the entries that are sent', () => {
  const files = Array.from({ length: 64 }, (_, index) => [`data/${index}`, Buffer.alloc(48 * 1024)]);
  const root = project({ ...Object.fromEntries(files), 'target/test-classes/x': '' });
  const entries = () => fileEntries(listProjectFiles([moduleAt(root)], []).files);
  const before = entries().map(({ name }) => name);
  writeFiles(root, { 'data/7': 'edited' });
  const fresh = entries().filter(({ name }) => !before.includes(name));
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
    const entry = fileEntries(listProjectFiles([moduleAt(root)], []).files).at(-1);
    change(join(root, 'run.log'));
    let tar = '';
    await entry.fill(async (_file, content) => void (tar = Buffer.concat([...content]).toString()));
    expect([entry.isMisnamed, /first[ a-z]*/.exec(tar)?.[0]]).toEqual([isMisnamed, text]);
  },
);
