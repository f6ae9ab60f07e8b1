import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compile, readFiles, zipFiles } from '../../../scripts/support/toolchain.js';
import { openEntries } from '../../../src/build/class-path/entries.js';
import { readJar } from '../../../src/build/jar.js';
import { transformClassPath } from '../../../src/build/shims/transform.js';
import { compiler, project } from './support.js';

async function transform(entries, minApi = 26) {
  const notices = [];
  const before = await openEntries(entries);
  const build = { compiler, minApi, onProgress() {}, onNotice: (message) => notices.push(message) };
  const after = await transformClassPath(build, before);
  return { notices, after, isUntouched: after.length === before.length && after.every((jar, i) => jar === before[i]) };
}

async function asLibrary(files) {
  return [{ path: join(project({ 'a.jar': await zipFiles(files) }), 'a.jar'), holdsTests: false }];
}

const usingClassValue = async (name) =>
  readFiles(await compile({ 'A.java': `package ${name}; class A { ClassValue<String> value; }` }, []));

test('only a test library gets a backport, and only where the device may lack the API', async () => {
  const jqwik = await usingClassValue('net.jqwik');
  const helped = await transform(await asLibrary({ ...jqwik, ...(await usingClassValue('shop')) }));
  expect(helped.notices).toEqual(['to run on ART, jqwik gets ClassValue']);
  const { classes } = await readJar(helped.after[0]);
  const isRedirected = (path) => classes.get(path).includes('dev/artrun/shims/ClassValue');
  expect(['net/jqwik/A.class', 'shop/A.class'].map(isRedirected)).toEqual([true, false]);

  expect(await transform(await asLibrary(jqwik), 34)).toMatchObject({ isUntouched: true, notices: [] });
  expect((await transform([{ path: project(jqwik), holdsTests: false }])).isUntouched).toBe(true);
  expect((await transform(await asLibrary(await usingClassValue('groovy.lang')))).isUntouched).toBe(true);
});

test('names are escaped in tests, and not where an app could not have them', async () => {
  const plain = readFiles(await compile({ 'A.java': 'class A { void aXb() {} }' }, []))['A.class'].toString('latin1');
  const isEscaped = async (name, holdsTests, minApi) => {
    const path = project({ 'A.class': Buffer.from(plain.replace('aXb', name), 'latin1') });
    const { classes } = await readJar((await transform([{ path, holdsTests }], minApi)).after[0]);
    return !classes.get('A.class').includes(name);
  };
  expect(await isEscaped('a,b', true, 24)).toBe(true);
  expect(await isEscaped('a,b', false, 30)).toBe(false);
  expect(await isEscaped('a b', false, 29)).toBe(false);
  expect(await isEscaped('a b', false, 30)).toBe(true);
});
