import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { compile } from '../../../scripts/support/toolchain.js';
import { androidOutputOf, classFoldersOf } from '../../../src/features/coverage/apk-classes.js';
import { classFilter } from '../../../src/features/coverage/class-filter.js';
import { SourceIndex } from '../../../src/features/coverage/source-index.js';
import { shortfallsOf } from '../../../src/features/coverage/minimum.js';
import { project } from '../../support/cli.js';

const CLASSES = ['a/b/Parser.class', 'a/b/Parser$1.class', 'a/b/ParserKt.class', 'a/bc/Lexer.class', 'Top.class'];

test.each([
  ['a.b.*', CLASSES.slice(0, 3)],
  ['a/b/**', CLASSES.slice(0, 3)],
  ['a.b.Parser', CLASSES.slice(0, 2)],
  ['**/Parser$*.class', [CLASSES[1]]],
  ['**/Top.class', [CLASSES[4]]],
  ['**/exer.class', []],
  ['*b*er*K?', [CLASSES[2]]],
  ['a.b.(Parser', []],
  [`${'*a'.repeat(50)}*x`, []],
])('the pattern %s', (pattern, matches) => {
  expect(CLASSES.filter(classFilter({ include: [pattern], exclude: [] }))).toEqual(matches);
  expect(CLASSES.filter(classFilter({ include: [], exclude: [pattern] }))).toEqual(
    CLASSES.filter((it) => !matches.includes(it)),
  );
});

test.each([
  [['57'], [57, 100], [0, 0], 0],
  [['line=57.1%'], [57, 100], [0, 0], 1],
  [['100'], [9999, 10_000], [0, 0], 1],
  [['50', 'branch=50'], [1, 2], [1, 3], 1],
  [['branch=90'], [1, 2], [0, 0], 0],
  [['1'], [0, 0], [1, 1], 1],
])('the minimums %j with lines %j and branches %j', (minimums, lines, branches, amount) => {
  expect(shortfallsOf({ lines, branches, methods: [0, 0] }, minimums)).toHaveLength(amount);
});

test("a source is found in its package's folder, or else by the package that it declares", async () => {
  const classes = await compile(
    { 'a/b/Main.java': 'package a.b; class Second { long n = 1L << 40; void m() {} }' },
    [],
  );
  const find = (files) => {
    const root = project(files);
    const found = new SourceIndex([root]).find('a/b/Second.class', readFileSync(join(classes, 'a/b/Second.class')));
    return found && [found.name, relative(root, found.path)];
  };
  const other = { 'a/Main.java': 'package a;' };
  expect(find(other)).toBeUndefined();
  expect(find({ ...other, 'x/a/b/Main.java': '' })).toEqual(['a/b/Main.java', join('x/a/b/Main.java')]);
  expect(find({ ...other, 'flat/Main.java': '\uFEFFpackage a.b\r\n' })).toEqual([
    'a/b/Main.java',
    join('flat/Main.java'),
  ]);
});

test("an APK in the plugin's build folder leads to its variant's classes, and not to its tests'", () => {
  const folders = [
    'intermediates/javac/freeDebug/compileFreeDebugJavaWithJavac/classes',
    'tmp/kotlin-classes/freeDebug',
  ];
  const others = ['intermediates/javac/freeDebugAndroidTest/classes', 'tmp/kotlin-classes/paidDebug'];
  const build = project({
    'outputs/apk/androidTest/output-metadata.json': '{ "variantName": "freeDebugAndroidTest" }',
    ...Object.fromEntries([...folders, ...others].map((folder) => [`${folder}/A.class`, ''])),
  });
  const output = androidOutputOf(join(build, 'outputs/apk/androidTest/app.apk'));
  expect(classFoldersOf(output).map((folder) => relative(build, folder))).toEqual(
    folders.map((folder) => join(folder)),
  );
  expect(androidOutputOf(join(build, 'app.apk'))).toBeUndefined();
});
