import { expect, test } from 'vitest';
import { filesOf, recompile } from '../../../src/build/compile/incremental-javac.js';
import { ownOptions, runJavac } from '../../../src/build/compile/javac.js';
import { findJdk } from '../../../src/build/tools/tools.js';
import { compile as compileLibrary } from '../../../scripts/support/toolchain.js';
import { compiler } from './support.js';

const sourcesOf = (files) => Object.entries(files).map(([path, text]) => ({ path, text, hash: text, isLoose: false }));

/** Checks that going from one tree to the other ends as a clean compilation does, and tells what was compiled. */
async function edit(before, changes, classPath = ['none']) {
  const jdk = await findJdk();
  const setup = { jdk, options: ownOptions(jdk, jdk.major), classPath, hasProcessors: false };
  const compiled = [];
  const compile = (sources, earlier = new Map()) => runJavac({ compiler }, setup, sources, earlier);
  const recording = (sources, earlier) => {
    compiled.push(sources.map(({ path }) => path.replace('.java', '')).join(' '));
    return compile(sources, earlier);
  };
  const outcome = (units) =>
    units.then(
      (all) => filesOf(all.values()),
      () => 'error',
    );
  const after = sourcesOf({ ...before, ...changes }).filter(({ text }) => text !== undefined);
  const incremental = await outcome(recompile(after, await compile(sourcesOf(before)), recording));
  expect(incremental).toEqual(await outcome(compile(after)));
  return { compiled, failed: incremental === 'error' };
}

const users = Object.fromEntries(
  [1, 2, 3, 4].map((n) => [`U${n}.java`, `class U${n} { long use() { return Core.SIZE + Core.get(1); } }`]),
);
const core = (size, body, type = 'int') =>
  `class Core { static final int SIZE = ${size}; static int get(${type} x) { ${body} } }`;
const tree = { 'Core.java': core(1, 'return 0;'), ...users, 'Apart.java': 'class Apart {}' };

test('a changed body compiles its file alone', async () => {
  const body = 'return new Object() { int one = 1; }.one;';
  expect((await edit(tree, { 'Core.java': core(1, body) })).compiled).toEqual(['Core']);
});

test.each([
  ['constant', core(2, 'return 0;')],
  ['signature', core(1, 'return 0;', 'long')],
])('a changed %s compiles its users, and no others', async (_, text) => {
  expect((await edit(tree, { 'Core.java': text })).compiled).toEqual(['Core', 'Core U1 U2 U3 U4']);
});

test('a new test method compiles the test and its suite', async () => {
  const before = { ...tree, 'Suite.java': 'class Suite { Object all = U1.class; }' };
  expect((await edit(before, { 'U1.java': 'class U1 { void added() {} }' })).compiled).toEqual(['U1 Suite']);
});

test('a change reaches a source that never names the class', async () => {
  const before = {
    'A.java': 'class A { void m(Object x) {} }',
    'B.java': 'class B { static A a; }',
    'C.java': 'class C { void use() { \\u0042.a.m("text"); } }',
    'D.java': 'class D {}',
  };
  const { compiled } = await edit(before, { 'A.java': 'class A { void m(Object x) {} void m(String x) {} }' });
  expect(compiled).toEqual(['A B C']);
});

test('a change reaches a source through a library that knows the class', async () => {
  const library = await compileLibrary({ 'A.java': 'class A {}', 'B.java': 'class B { static A a; }' }, []);
  const before = { 'A.java': 'class A { void m(Object x) {} }', 'C.java': 'class C { void use() { B.a.m("text"); } }' };
  const { compiled } = await edit(before, { 'A.java': 'class A { void m(String x) {} }' }, [library]);
  expect(compiled).toEqual(['A C']);
});

test.each([
  ['in a file of its name', { 'Integer.java': 'class Integer { static int MAX_VALUE; }' }],
  ['beside another class', { 'Apart.java': 'class Apart {} class Integer { static int MAX_VALUE; }' }],
])('a new class that hides an imported one, %s', async (_, changes) => {
  const { compiled } = await edit({ ...tree, 'Max.java': 'class Max { int max = Integer.MAX_VALUE; }' }, changes);
  expect(compiled.at(-1)).toContain('Max');
});

test('a deleted source takes its classes with it, and fails its users', async () => {
  expect(await edit(tree, { 'Apart.java': undefined })).toEqual({ compiled: [], failed: false });
  expect((await edit(tree, { 'Core.java': undefined })).failed).toBe(true);
});

test('a class declared twice is an error', async () => {
  expect((await edit(tree, { 'Apart.java': 'class Apart {} class U1 {}' })).failed).toBe(true);
});

test('an error that only an outdated class causes is not reported', async () => {
  const withCases = (size, label) => core(size, `switch (x) { case Twice.SIZE: case ${label}: } return 0;`);
  const before = {
    ...tree,
    'Core.java': withCases(1, 9),
    'Twice.java': 'class Twice { static final int SIZE = 2 * Core.SIZE; }',
  };
  expect((await edit(before, { 'Core.java': withCases(5, 2) })).failed).toBe(false);
});

test('seeded edits of a web of constants and subclasses end as clean compilations do', async () => {
  let state = 20240229;
  const below = (limit) => (state = (state * 48271) % 0x7fffffff) % limit;
  const classNumber = (n) => {
    const [parent, used] = [below(n + 1), below(n + 1)];
    return `class K${n} ${parent < n ? `extends K${parent}` : ''} {
      static final int C${n} = ${below(3)} ${used < n ? `+ K${used}.C${used}` : ''};
      void m(${['Object', 'CharSequence', 'String'][below(3)]} x) { new K${below(9)}().m("" + ${below(3)}); } }`;
  };
  const files = Object.fromEntries(Array.from({ length: 9 }, (_, n) => [`K${n}.java`, classNumber(n)]));
  for (let round = 0; round < 12; round++) {
    const n = below(9);
    const changes = { [`K${n}.java`]: classNumber(n) };
    expect((await edit(files, changes)).failed).toBe(false);
    Object.assign(files, changes);
  }
});
