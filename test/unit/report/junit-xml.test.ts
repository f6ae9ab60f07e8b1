import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { XMLParser } from 'fast-xml-parser';
import { beforeAll, expect, test } from 'vitest';
import { builtOnce } from '../../../scripts/support/toolchain.js';
import { UserError } from '../../../src/core/errors.js';
import { withZip } from '../../../src/core/zip.js';
import { JUnitXmlReporter } from '../../../src/report/junit/junit-xml.js';
import { failure, feed, HOSTILE, mixedResults, pass, runOf, scratch, seeded } from './sample-run.js';

const SUREFIRE = 'org.apache.maven.surefire:surefire:3.5.3:zip:source-release';
let schema;

beforeAll(async () => {
  const folder = await builtOnce(['schema', SUREFIRE], async (draft) => {
    const goal = 'org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy';
    await execa('mvn', ['-B', '-q', goal, `-Dartifact=${SUREFIRE}`, '-DoutputDirectory=.'], { cwd: draft });
    await withZip(join(draft, 'surefire-3.5.3-source-release.zip'), SUREFIRE, async (zip) => {
      const name = zip.names.find((entry) => entry.endsWith('/surefire-test-report.xsd'));
      writeFileSync(join(draft, 'report.xsd'), await zip.read(name));
    });
  });
  schema = join(folder, 'report.xsd');
});

const validate = (input) => execa('xmllint', ['--noout', '--schema', schema, '-'], { input });

/** Writes the report, validates each suite, and parses it. */
async function report(results, started, events = runOf(results, started)) {
  const file = join(scratch(), 'new', 'junit.xml');
  await feed(new JUnitXmlReporter(file), events);
  const xml = readFileSync(file, 'utf8');
  await execa('xmllint', ['--noout', file]);
  for (const [suite] of xml.matchAll(/<testsuite [^]*?<\/testsuite>/g)) await validate(suite);
  const isArray = (name, _path, _isLeaf, isAttribute) =>
    !isAttribute && /^(testsuite|testcase|flaky.*|rerun.*)$/.test(name);
  const parser = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '', isArray });
  const xpath = async (path) => (await execa('xmllint', ['--xpath', `string(${path})`, file])).stdout;
  return { root: parser.parse(xml).testsuites, xpath };
}

test('the schema check can fail', async () => {
  await expect(validate('<testsuite name="A" tests="0"/>')).rejects.toThrow(/required but missing/);
});

test("every kind of result has Surefire's element, and is counted once", async () => {
  const { root } = await report(mixedResults());
  expect(root).toMatchObject({ tests: '10', failures: '1', errors: '4', skipped: '1' });
  const [math, inner] = root.testsuite;
  expect(math).toMatchObject({ name: 'com.example.MathTest', tests: '9', failures: '1', errors: '3', skipped: '1' });
  expect(math.testcase).toMatchObject([
    { classname: 'com.example.MathTest', name: 'constructor', time: '0.001' },
    { name: '__proto__' },
    { name: 'prints', 'system-out': 'hello', 'system-err': 'careful' },
    {
      failure: {
        type: 'java.lang.AssertionError',
        message: 'expected: <4> but was: <5>',
        '#text': expect.stringMatching(/MathTest.java:7[^]*IOException: closed/),
      },
      'system-err': expect.stringContaining('carry lost'),
    },
    { error: { type: 'java.io.IOException' }, rerunFailure: [{ message: 'first' }], rerunError: [{ type: 'crashed' }] },
    { error: { message: 'null dereference (SIGSEGV)', '#text': expect.stringMatching(/checksum[^]*full report/) } },
    { time: '120.000', error: { type: 'timed-out', '#text': '"main" WAITING' } },
    { flakyFailure: [{ message: 'unlucky', 'system-out': 'second try' }], flakyError: [{ type: 'crashed' }] },
    { skipped: { message: 'needs a Context' } },
  ]);
  expect(Object.keys(math.testcase[7])).not.toContain('failure');
  expect(inner.testcase).toMatchObject([
    {
      classname: 'com.example.Outer$Inner',
      name: 'cases[2]',
      error: { message: 'not run: interrupted', type: 'not-run' },
    },
  ]);
});

test.each([
  ['shard 2 is missing', [{ type: 'gate-failed', message: 'shard 2 is missing' }], {}],
  ['too few lines', [], { coverage: { shortfalls: ['too few lines'] } }],
  ['interrupted', [], { stopped: 'interrupted' }],
  ['a test passed only when retried', [], {}],
])('a run that fails without a failed test is red: %s', async (reason, gates, end) => {
  const events = runOf([pass('a')]);
  const { root } = await report([], {}, [...events.slice(0, -1), ...gates, { ...events.at(-1), status: 1, ...end }]);
  expect(root.errors).toBe('1');
  expect(root.testsuite[1].testcase).toMatchObject([{ classname: 'artrun', error: { message: reason } }]);
});

test('any text comes back, with only what XML forbids spelt out', async () => {
  const { xpath } = await report([pass(HOSTILE, failure(HOSTILE, { stdout: `\x1b[31m${HOSTILE}\x1b[0m` }))]);
  const expected = HOSTILE.replace('\0\x07\ufffe \ud800', '\\u0000\\u0007\\ufffe \\ud800');
  for (const path of ['//testcase/@name', '//failure/@message', '//system-out'])
    expect(await xpath(path)).toBe(expected);
});

test('seeded text of any code units stays valid', async () => {
  const random = seeded(3);
  const piece = () =>
    [']]>', '<', '&', '"', '\x1b[', String.fromCharCode(random(256)), String.fromCharCode(random(65536))][random(7)];
  const text = () => Array.from({ length: 30 }, piece).join('');
  const results = Array.from({ length: 300 }, (_, index) =>
    index % 50 > 5
      ? pass(text())
      : pass(text(), failure(text(), { stderr: text(), earlierAttempts: [failure(text())] })),
  );
  expect(await (await report(results)).xpath('count(//testcase)')).toBe('300');
});

test('the fast path for plain passes writes what the library does', async () => {
  const results = (count) =>
    Array.from({ length: count }, () => pass(HOSTILE, { className: 'é.A$<b>', durationMs: 1500, repetition: 2 }));
  const paths = [
    '//testsuite/@name',
    '//testsuite/@group',
    ...['name', 'classname', 'time', 'group'].map((key) => `//testcase/@${key}`),
  ];
  const read = async (count) => {
    const { root, xpath } = await report(results(count));
    expect(root.testsuite).toMatchObject([
      { tests: String(count), time: (count * 1.5).toFixed(3), testcase: { length: count } },
    ]);
    return Promise.all(paths.map(xpath));
  };
  const built = await read(1);
  expect(await read(30)).toEqual(built);
  expect(await read(300)).toEqual(built);
});

test('devices and repetitions get a suite each, and class names that Jenkins tells apart', async () => {
  const results = ['one', '10.0.0.2:5555'].flatMap((device) =>
    [1, 2].map((repetition) => pass('a', { device, repetition })),
  );
  const { root } = await report(results, { eachDevice: true });
  expect(root.testsuite).toMatchObject(
    ['one, repetition 1', 'one, repetition 2', '10.0.0.2:5555, repetition 1', '10.0.0.2:5555, repetition 2'].map(
      (group) => ({
        name: `com.example.MathTest(${group})`,
        testcase: [{ classname: `com.example.MathTest(${group.replace('10.0.0.2', '10_0_0_2')})`, name: 'a', group }],
      }),
    ),
  );
  expect((await report([pass('a', { device: 'one' }), pass('b', { device: 'two' })])).root.testsuite).toHaveLength(1);
});

test('an empty shard gives a valid report, and an unwritable path an early error', async () => {
  expect((await report([])).root.tests).toBe('0');
  expect(() => new JUnitXmlReporter(scratch())).toThrow(UserError);
});
