// What is added to a class path for engines other than Jupiter. Nothing is dexed here, since they are large.
import { expect, test } from 'vitest';
import { compile, mavenJars } from '../../../scripts/support/toolchain.js';
import { openEntries } from '../../../src/build/class-path/entries.js';
import { withJUnit } from '../../../src/build/class-path/junit.js';
import { ruleFor } from '../../../src/inputs/build-answer.js';
import './support.js';

async function addedFor(source, libraries, rule = undefined) {
  const jars = await mavenJars(libraries);
  const own = { path: await compile({ 'SomeTest.java': source }, jars), holdsTests: true };
  const given = await openEntries([own, ...jars.map((path) => ({ path, holdsTests: false }))]);
  const all = await withJUnit({ purpose: 'test', onProgress: () => {} }, given, [], rule && ruleFor([], rule));
  return all
    .slice(given.length)
    .map(({ label }) => label.replace('.jar', ''))
    .filter((label) => /junit|testng/.test(label))
    .sort();
}

test("any engine gets the launcher of its Platform's release", async () => {
  expect(await addedFor('class SomeTest {}', ['net.jqwik:jqwik:1.8.5'])).toEqual(['junit-platform-launcher-1.10.2']);
});

test('TestNG tests get their engine and a Platform, unless the build would not run them', async () => {
  const source = 'public class SomeTest { @org.testng.annotations.Test public void t() {} }';
  const libraries = ['org.testng:testng:7.5.1'];
  expect(await addedFor(source, libraries, { engines: ['testng'] })).toEqual([
    ...['commons', 'engine', 'launcher'].map((name) => `junit-platform-${name}-1.14.1`),
    'testng-engine-1.0.6',
  ]);
  expect(await addedFor(source, libraries, { excludeEngines: ['testng'] })).toEqual([]);
});

test('a TestNG that is too old for its engine is replaced, with a notice', async () => {
  const source = 'public class SomeTest { @org.testng.annotations.Test public void t() {} }';
  const jars = await mavenJars(['org.testng:testng:6.8.21']);
  const paths = [await compile({ 'SomeTest.java': source }, jars), ...jars];
  const given = await openEntries(paths.map((path, index) => ({ path, holdsTests: index === 0 })));
  const notices = [];
  const request = { purpose: 'test', onProgress: () => {}, onNotice: (text) => notices.push(text) };
  const labels = (await withJUnit(request, given, [])).map(({ label }) => label);
  expect(labels.filter((label) => /^testng-\d/.test(label))).toEqual(['testng-7.5.1.jar']);
  expect(notices).toEqual([expect.stringContaining('replaces testng-6.8.21.jar')]);
});
