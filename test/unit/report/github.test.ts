import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../../scripts/support/toolchain.js';
import { GitHubReporter } from '../../../src/report/github/github.js';
import { JsonReporter } from '../../../src/report/json.js';
import { defuseWorkflowCommands } from '../../../src/report/workflow-text.js';
import {
  CRASH,
  failure,
  feed,
  HOSTILE,
  measuredRun,
  mixedResults,
  pass,
  runOf,
  scratch,
  seeded,
  thrown,
  workflowCommands,
} from './sample-run.js';

const SOURCES = {
  'a/build/generated/com/example/MathTest.java': 'package com.example;',
  'a/src/org/other/MathTest.java': 'package org.other;',
  'lib, 2/src/com/example/MathTest.java':
    '\uFEFFpackage com.example;\r\nclass MathTest {\r\n  @Test\r\n  void segfaults() {}\r\n}',
  'src/com/example/Base.java': 'package com.example;',
  'src/Flat.kt': 'package com.example.deep\nclass KotlinTest',
};
const MATH_TEST = 'file=lib%2C 2/src/com/example/MathTest.java';

async function report(events, summaryFile = join(scratch(), 'summary.md')) {
  const workspace = scratch();
  writeFiles(workspace, SOURCES);
  let output = '';
  await feed(new GitHubReporter({ write: (text) => (output += text), summaryFile, workspace }), events);
  return { commands: workflowCommands(output), summary: () => readFileSync(summaryFile, 'utf8') };
}

const failingAt = (frames, more = {}) =>
  pass('adds[1]', { ...failure('', { failures: [thrown('wrong', frames)] }), ...more });

test.each([
  [
    "the test's own frame",
    failingAt([
      'org.junit.Assert.fail(Assert.java:89)',
      'com.example.MathTest.check(MathTest.java:20)',
      'com.example.MathTest.adds(MathTest.java:7)',
    ]),
    `${MATH_TEST},line=7,`,
  ],
  [
    'a lambda of its class',
    failingAt(['com.example.Base.run(Base.java:3)', 'com.example.MathTest$1.run(MathTest.java:9)']),
    `${MATH_TEST},line=9,`,
  ],
  ['an inherited test', failingAt(['com.example.Base.adds(Base.java:4)']), 'file=src/com/example/Base.java,line=4,'],
  [
    'Kotlin outside its package folder',
    failingAt(['com.example.deep.KotlinTest.adds (twice)(Flat.kt:5)']),
    'file=src/Flat.kt,line=5,',
  ],
  [
    "a timed-out test's own thread",
    pass('adds', {
      verdict: 'timed-out',
      threads:
        '"tests" WAITING\n\tat com.example.Base.await(Base.java:8)\n"other" RUNNABLE\n\tat com.example.MathTest.spin(MathTest.java:9)\n',
    }),
    'file=src/com/example/Base.java,line=8,',
  ],
  ["a crashed test's declaration", pass('segfaults', CRASH), `${MATH_TEST},line=4,`],
  ["a test's declaration, under its suite's name", pass('AllTests > segfaults', CRASH), `${MATH_TEST},line=4,`],
  ['no file, if the source is not there', failingAt([], { className: 'x.Gone' }), 'title='],
])('an annotation points at %s', async (_, result, place) => {
  expect((await report(runOf([result]))).commands).toEqual([expect.stringContaining(`::error ${place}`)]);
});

test('a flaky test is a warning, or an error under --fail-on-flaky', async () => {
  const flaky = [pass('adds', { earlierAttempts: [failure('unlucky')] })];
  expect((await report(runOf(flaky))).commands).toEqual([
    expect.stringMatching(/^::warning .*line=7.*is flaky.*unlucky/),
  ]);
  expect((await report(runOf(flaky, { failOnFlaky: true }))).commands).toEqual([expect.stringMatching(/^::error /)]);
});

test('the summary has the totals, and each failing or flaky test', async () => {
  const summary = (await report(runOf(mixedResults(), { shard: { index: 1, count: 2 } }))).summary();
  expect(summary).toContain('artrun failed (shard 1/2)');
  expect(summary).toContain('| 4 | 2 | 1 | 1 | 1 | 1 | 1 | 2.0 s |');
  expect(summary.match(/(?<=<code>com.example.MathTest#)\w+/g)).toEqual([
    'adds',
    'reads',
    'segfaults',
    'hangs',
    'wobbles',
  ]);
});

test('the names in coverage and a profile are neither a command nor markup', async () => {
  const { commands, summary } = await report(measuredRun(HOSTILE));
  expect(commands).toEqual([expect.stringMatching(/^::error title=artrun::/)]);
  const tables = summary().match(/^<table>[^\r\n]*<\/table>$/gm);
  expect(tables).toHaveLength(2);
  expect(tables.join('').replace(/<\/?(table|tr|t[dh]( align="\w+")?|code)>/g, '')).not.toMatch(/[<>`]/);
});

test("a test's text is neither a command nor markup", async () => {
  const result = pass(HOSTILE, failure(HOSTILE, { stdout: HOSTILE, device: HOSTILE }));
  const { commands, summary } = await report([{ type: 'notice', message: HOSTILE }, ...runOf([result])]);
  expect(commands).toEqual([expect.stringMatching(/^::error file=[^:,]*,line=7,title=[^:,]*::.*%250A/s)]);
  expect(commands[0]).not.toContain('##[');
  const blocks = summary()
    .split(/\r|\n/)
    .filter((line) => line !== '' && !/^(### ❌|\| )/.test(line));
  expect(blocks).toEqual([expect.stringMatching(/^<blockquote>/), expect.stringMatching(/^<details>/)]);
  expect(blocks.join('').replace(/<\/?(blockquote|details|summary|code|pre|b|br)>/g, '')).not.toMatch(/[<>]/);
});

test("thousands of failures stay within a step's limits, and one method does not take every annotation", async () => {
  const summaryFile = join(scratch(), 'summary.md');
  writeFileSync(summaryFile, 'x'.repeat(400_000));
  const cases = Array.from({ length: 2000 }, (_, index) =>
    pass(index === 99 ? 'other' : `adds[${index}]`, failure('語<'.repeat(3000))),
  );
  const { commands, summary } = await report(runOf(cases), summaryFile);
  expect(commands).toHaveLength(10);
  expect(commands[1]).toContain('#other');
  expect(statSync(summaryFile).size).toBeLessThan(1024 ** 2);
  const listed = summary().match(/<details>/g).length;
  expect(summary()).toContain(`${2000 - listed} more failing`);
});

test('an unwritable summary is only a warning', async () => {
  const { commands } = await report(runOf([pass('a')]), scratch());
  expect(commands).toEqual([expect.stringMatching(/^::warning .*cannot write the job summary/)]);
});

test('defused text and the JSON stream hold no command, and JSON loses nothing', async () => {
  const random = seeded(5);
  const pieces = ['::', ':', '#', '##', '[', '\n', '\r', ' ', '\t', '\u0085', '\u00a0', '\u2028', '\\', 'error'];
  const texts = [
    HOSTILE,
    ...Array.from({ length: 2000 }, () => Array.from({ length: 8 }, () => pieces[random(pieces.length)]).join('')),
  ];
  expect(texts.flatMap(workflowCommands).length).toBeGreaterThan(100);
  expect(texts.map(defuseWorkflowCommands).flatMap(workflowCommands)).toEqual([]);
  expect(defuseWorkflowCommands('  at std::vector::at [1] ## x')).toBe('  at std::vector::at [1] ## x');

  const events = texts.map((message) => ({ type: 'notice', message }));
  let stream = '';
  await feed(new JsonReporter((text) => (stream += text)), events);
  expect(workflowCommands(stream)).toEqual([]);
  expect(
    stream
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual(events);
});

test('the summary has the causes of differences from the JVM, as text', async () => {
  const differences = [{ test: pass('adds'), art: failure('adds'), jvm: pass('adds') }];
  const causes = [{ kind: 'missing-api', title: '<b>missing', differences: [0] }];
  const { summary } = await report([...runOf([]), { type: 'jvm-compared', compared: 2, differences, causes }]);
  expect(summary()).toMatch(/1 of 2 verdicts differs[^]*<b>1<\/b> <code>&#60;b&#62;missing<\/code>.*MathTest#adds/);
});
