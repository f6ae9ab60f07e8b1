import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { compile, readFiles, writeFiles, zipFiles } from '../../../scripts/support/toolchain.js';
import { writeMergedArchive } from '../../../src/build/dex/merge.js';
import { hashFile } from '../../../src/core/hash.js';
import { build, classesIn, entriesOf, failureOf, project } from './support.js';

let classes;
const only = (name) => ({ [`p/${name}.class`]: classes[`p/${name}.class`] });
const allEntries = async (archives) => {
  const names = await Promise.all(archives.map(async ({ path }) => [...(await entriesOf(path)).keys()]));
  return names.flat().filter((name) => !name.endsWith('.dex'));
};

beforeAll(async () => {
  classes = readFiles(
    await compile({ 'All.java': 'package p; class A { long big = 1L << 40; } class B {} class C {}' }, []),
  );
});

test('takes lists, wildcards and folders, with duplicate classes and jars that hold none', async () => {
  const folder = project({
    'classes/p/A.class': classes['p/A.class'],
    'classes/lib/x86_64/libx.so': 'native',
    'classes/samples/Broken.class': 'data, not a class',
    'lib/1.jar': await zipFiles({ ...only('A'), ...only('B'), 'META-INF/A.SF': '', 'module-info.class': 'x' }),
    'lib/2.JAR': await zipFiles({ ...only('C'), 'META-INF/versions/11/p/C.class': classes['p/C.class'] }),
    'lib/empty.jar': await zipFiles({}),
    'lib/resources.jar': await zipFiles({ 'r.txt': 'r' }),
    'lib/notes.txt': '',
  });
  const [own, lib] = [join(folder, 'classes'), join(folder, 'lib')];
  const inputs = await build({ classpath: [[own, join(lib, '*'), ''].join(delimiter)] });
  expect(await classesIn(inputs.archives)).toEqual(['p.A', 'p.B', 'p.C']);
  expect(await allEntries(inputs.archives)).toEqual(['lib/x86_64/libx.so', 'samples/Broken.class', 'r.txt']);
  expect(inputs.jvmClassPath.slice(0, 2)).toEqual([own, join(lib, '1.jar')]);
  expect(inputs.sources).toEqual([own, lib]);
  expect(inputs.archives.map(({ hash }) => hash)).toEqual(inputs.archives.map(({ path }) => hashFile(path)));
});

test("what artrun writes into a class path's folder is no input of the next build", async () => {
  const folder = project({
    ...only('A'),
    '.kept': '',
    '.artrun/history.json': '',
    '.git/HEAD': '',
    'out.jar': await zipFiles(only('B')),
  });
  const { archives } = await build({ classpath: [folder, join(folder, '*')], outputs: [join(folder, 'out.jar')] });
  expect([await classesIn(archives), await allEntries(archives)]).toEqual([['p.A'], ['.kept']]);
});

test('a jar that is replaced never runs stale', async () => {
  const folder = project({ 'x.jar': await zipFiles(only('B')) });
  await build({ classpath: [join(folder, 'x.jar')] });
  writeFiles(folder, { 'x.jar': await zipFiles(only('C')) });
  expect(await classesIn((await build({ classpath: [join(folder, 'x.jar')] })).archives)).toEqual(['p.C']);
});

test("takes an AAR's classes, libraries and native code", async () => {
  const aar = await zipFiles({
    'AndroidManifest.xml': '',
    'classes.jar': await zipFiles(only('A')),
    'libs/more.jar': await zipFiles(only('B')),
    'jni/arm64-v8a/libx.so': 'native',
    'res/values/values.xml': '',
  });
  const { archives } = await build({ classpath: [join(project({ 'x.aar': aar }), 'x.aar')] });
  expect(await classesIn(archives)).toEqual(['p.A', 'p.B']);
  expect(await allEntries(archives)).toEqual(['lib/arm64-v8a/libx.so']);
});

test('passes DEX through, and then has no class path for the JVM', async () => {
  const [archive] = (await build({ classpath: [project(only('A'))] })).archives;
  const inputs = await build({ classpath: [archive.path] });
  expect([inputs.archives[0].path, inputs.jvmClassPath]).toEqual([archive.path, undefined]);
});

test('shows d8 the class path only below API 24, where desugaring needs it', async () => {
  const unique = async (name) => zipFiles({ ...only(name), unique: String(Math.random()) });
  const folder = project({ 'a.jar': await unique('A'), 'b.jar': await unique('B') });
  const classpath = [join(folder, '*')];
  const [modern, old] = [await build({ classpath, minApi: 24 }), await build({ classpath, minApi: 21 })];
  expect(modern.commands[0]).toMatch(/--min-api 24 (--lib \S+ )?--output/);
  expect(old.commands[0]).toMatch(/--min-api 21 --lib \S+ --classpath .*b\.jar/);
  writeFiles(folder, { 'b.jar': await unique('B') });
  expect((await build({ classpath, minApi: 24 })).commands).toHaveLength(1);
  expect((await build({ classpath, minApi: 21 })).commands).toHaveLength(2);
});

test('names what is wrong with --classpath, and builds again after d8 has failed', async () => {
  const tooNew = Buffer.from(classes['p/A.class']);
  tooNew.writeUInt16BE(200, 6);
  const folder = project({
    'cut.jar': (await zipFiles(only('A'))).subarray(0, 100),
    'new.jar': await zipFiles({ 'p/A.class': tooNew }),
    'build/main/p/A.class': classes['p/A.class'],
  });
  const failure = (name) => failureOf({ classpath: [join(folder, name)] });
  expect((await failure('absent.jar')).message).toMatch(/no file or folder .*absent\.jar/);
  expect((await failure('cut.jar')).message).toMatch(/cut\.jar is truncated/);
  expect((await failure('build')).hint).toContain(`--classpath ${join(folder, 'build', 'main')}`);
  expect(await failure('new.jar')).toMatchObject({
    message: expect.stringMatching(/d8 could not turn .*new\.jar into DEX:\n[^]*version 200/),
    hint: expect.stringContaining('build-tools'),
  });
  const { archives } = await build({ src: [project({ 'After.java': 'class After {}' })] });
  expect(await classesIn(archives)).toEqual(['After']);
});

test('merges archives and raw DEX into one that is the same each time', async () => {
  const service = 'META-INF/services/p.Service';
  const folder = project({
    'a.jar': await zipFiles({ ...only('A'), [service]: 'p.A', 'shared.txt': 'first' }),
    'b.jar': await zipFiles({ ...only('B'), [service]: 'p.B\n', 'shared.txt': 'second' }),
    'c.jar': await zipFiles(only('C')),
  });
  const [a, b, c] = (await build({ classpath: [join(folder, '*')] })).archives;
  const dexOf = async ({ path }) => (await entriesOf(path)).get('classes.dex');
  const [raw, apk] = writeFiles(folder, {
    'c.dex': await dexOf(c),
    'x.apk': await zipFiles({ 'classes.dex': await dexOf(a), 'classes3.dex': 'after a gap', 'META-INF/CERT.RSA': '' }),
  });
  const inputs = [a, b, { path: raw }, { path: apk }];
  const [first, second] = [join(folder, 'out', '1.jar'), join(folder, 'out', '2.jar')];
  for (const output of [first, second]) await writeMergedArchive(inputs, output);

  const entries = await entriesOf(first);
  const dexNames = ['classes.dex', 'classes2.dex', 'classes3.dex', 'classes4.dex'];
  expect([...entries.keys()]).toEqual([...dexNames, service, 'shared.txt']);
  expect([String(entries.get(service)), String(entries.get('shared.txt'))]).toEqual(['p.A\np.B\n', 'first']);
  expect(await classesIn([{ path: first }])).toEqual(['p.A', 'p.B', 'p.C']);
  expect(readFileSync(second)).toEqual(readFileSync(first));
  await expect(writeMergedArchive(inputs, folder)).rejects.toThrow('is a folder');
  await expect(writeMergedArchive(inputs, join(raw, 'x.jar'))).rejects.toThrow('cannot write');
});

test('a multi-release jar gives the oldest variant of each class and resource', async () => {
  const newer = readFiles(await compile({ 'A.java': 'package p; class A { class Inner {} }' }, []));
  const versioned = (release, files) =>
    Object.fromEntries(
      Object.entries(files).map(([name, content]) => [`META-INF/versions/${release}/${name}`, content]),
    );
  const files = {
    ...only('A'),
    ...versioned(11, { ...newer, 'p/B.class': 'never read', 'only.txt': '11' }),
    ...versioned(9, { ...only('B'), 'only.txt': '9', 'module-info.class': 'x' }),
  };
  const folder = project({
    'multi.jar': await zipFiles({ 'META-INF/MANIFEST.MF': 'Multi-Release: true\r\n', ...files }),
    'plain.jar': await zipFiles(files),
  });
  const { archives } = await build({ classpath: [join(folder, 'multi.jar')] });
  expect(await classesIn(archives)).toEqual(['p.A', 'p.B']);
  expect(String((await entriesOf(archives[0].path)).get('only.txt'))).toBe('9');
  expect(await classesIn((await build({ classpath: [join(folder, 'plain.jar')] })).archives)).toEqual(['p.A']);
});
