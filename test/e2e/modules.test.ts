// A build of several modules: each is tested as its build would, and their tests stay apart.
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { writeFiles } from '../../scripts/support/toolchain.js';
import { JAVA_17_PROJECT } from '../fixtures/build/java-17.js';
import { dependency } from '../fixtures/build/projects.js';
import { artrun, parseEvents, project, runTests, stopAfterTest, transcript } from '../support/cli.js';
import { hasVirtualDevice, useDevice } from '../support/device.js';
import { expectSameAsBuild } from '../support/random-builds/compare.js';
import { maven, QUICK_MAVEN as env } from '../support/random-builds/maven.js';

const device = useDevice();

test("a random Maven build has Maven's verdicts, also after edits", async () => {
  await expectSameAsBuild(maven, { seed: 1, edits: 1, serial: device.serial, env });
}, 900_000);

/** `modules` has each module's test classes, with the body of their one test. */
function reactor(modules, surefire = '') {
  const identity = (name) => `<groupId>example</groupId><artifactId>${name}</artifactId><version>1</version>`;
  const pom = (body) => `<project><modelVersion>4.0.0</modelVersion>${body}</project>`;
  const names = Object.keys(modules);
  const files = {
    'pom.xml': pom(`${identity('top')}<packaging>pom</packaging>
      <modules>${names.map((name) => `<module>${name}</module>`).join('')}</modules>
      <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
      <dependencies>${dependency('junit:junit:4.13.2')}</dependencies>
      <build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.2</version>
      <configuration>${surefire}</configuration></plugin></plugins></build>`),
  };
  for (const name of names) {
    files[`${name}/pom.xml`] = pom(`<parent>${identity('top')}</parent><artifactId>${name}</artifactId>`);
    for (const [className, body] of Object.entries(modules[name])) {
      files[`${name}/src/test/java/p/${className}.java`] =
        `package p; import static org.junit.Assert.*; import java.io.*;
        public class ${className} { @org.junit.Test public void t() throws Exception { ${body} } }`;
    }
  }
  return files;
}

const named = ({ results }) => results.map(({ module, className, verdict }) => `${module} ${className} ${verdict}`);

test('two tests of one name are two tests in reports, reruns, shards and known failures', async () => {
  const cwd = project(reactor({ a: { SameTest: '', OwnTest: '' }, b: { SameTest: 'fail("b");' } }));
  const run = (...words) => runTests(device.serial, words, { cwd, env });
  const whole = await run('--junit', 'junit.xml', '--compare-jvm', '--update-known');
  expect(named(whole)).toEqual(['a p.OwnTest passed', 'a p.SameTest passed', 'b p.SameTest failed']);
  expect(whole.text).toMatch(/FAIL {2}SameTest#t \(b\)[^]*rerun: artrun test .*--module b --class 'p.SameTest#t'/);
  expect(whole.text).toContain('0 of 3 verdicts differ between ART and the JVM; 1 test fails on both');
  expect(readFileSync(join(cwd, 'junit.xml'), 'utf8').match(/(?<=classname=")[^"]+/g)).toEqual([
    'p.OwnTest',
    'p.SameTest(a)',
    'p.SameTest(b)',
  ]);
  expect(named(await run('--last-failed', '--no-known'))).toEqual(['b p.SameTest failed']);

  // The entry is b's, and names may be spread over the modules.
  writeFiles(cwd, reactor({ a: { SameTest: 'fail("b");', OwnTest: '' }, b: { SameTest: 'fail("b");' } }));
  const words = ['--class', 'SameTest', '--class', 'OwnTest#t'];
  const shards = [
    await run(...words, '--shard', '1/2', '--out', 's/1'),
    await run(...words, '--shard', '2/2', '--out', 's/2'),
  ];
  const merged = await artrun(['report', 's', '--reporter', 'json'], { cwd });
  const expected = ['a p.OwnTest passed', 'a p.SameTest failed', 'b p.SameTest skipped'];
  expect([shards.flatMap(named).sort(), named(parseEvents(merged.stdout)).sort()]).toEqual([expected, expected]);
  expect(merged.stderr).not.toContain('not one run');

  const one = await run('-pl', 'b');
  expect([one.status, named(one)]).toEqual([0, ['b p.SameTest skipped']]);
  expect(one.text).toContain('leaving out the tests of a: not asked for');
  expect((await run('--class', 'OwnTest', '--class', 'OwnTset')).text).toMatch(/no class named OwnTset[^]*p.OwnTest\?/);
}, 900_000);

test('a setting that cannot be applied fails the run until it is accepted, and secrets stay at home', async () => {
  const reads = (path) =>
    `org.junit.Assume.assumeTrue(new File("${path}").exists()); assertEquals('h', new FileReader("${path}").read());`;
  const tests = { SpecTest: reads('../../spec/case.txt'), SecretTest: reads('../config/token.json') };
  const build = reactor({ a: tests }, '<suiteXmlFiles><file>suite.xml</file></suiteXmlFiles><parallel>all</parallel>');
  const top = project({ 'spec/case.txt': 'here', '.gitignore': 'target\ntoken.json\n' });
  const cwd = join(top, 'java');
  writeFiles(cwd, { ...build, 'config/token.json': 'hush-token', 'a/release.jks': 'hush-key' });
  await execa('git', ['init', '-q'], { cwd: top });

  const first = await runTests(device.serial, [], { cwd, env });
  expect(first.verdicts).toEqual(['SecretTest#t failed', 'SpecTest#t passed']);
  const flag = '--push config/token.json:../config/token.json';
  expect(first.text).toContain(
    `java/config/token.json stays on this machine, since git ignores it; to send it, add ${flag}`,
  );
  if (hasVirtualDevice) {
    expect(await device.shell('grep -rl hush- /data/local/tmp/artrun')).toBe('');
    expect(await device.shell('stat -c %a /data/local/tmp/artrun/cache/*-files | sort -u')).toBe('700');
  }
  const sent = await runTests(device.serial, flag.split(' '), { cwd, env });
  expect([sent.status, sent.verdicts]).toEqual([1, ['SecretTest#t passed', 'SpecTest#t passed']]);
  expect(sent.text.match(/^FAIL.*/gm)).toEqual([expect.stringContaining('"accept": ["suiteXmlFiles"]')]);
  writeFiles(cwd, { 'artrun.config.json': '{ "accept": ["suiteXmlFiles"] }' });
  expect((await runTests(device.serial, flag.split(' '), { cwd, env })).status).toBe(0);
}, 900_000);

test.runIf(availableParallelism() > 1)(
  "a build's forks run at once, each with a temporary folder of its own",
  async () => {
    const meets = (own, other) => `assertTrue(new File(System.getProperty("java.io.tmpdir"), "lock").createNewFile());
    new File("${own}").createNewFile(); while (!new File("${other}").exists()) Thread.sleep(10);`;
    const cwd = project(reactor({ a: { OneTest: meets(1, 2), TwoTest: meets(2, 1) } }, '<forkCount>2</forkCount>'));
    const { status, text } = await runTests(device.serial, ['--timeout', '60'], { cwd, env });
    expect(status, text).toBe(0);
  },
  600_000,
);

test('JUnit 6 and test sources get backports, main code gets none, and records and modules are proven causes', async () => {
  const cwd = project(JAVA_17_PROJECT);
  const { verdicts, events, text } = await runTests(device.serial, ['--compare-jvm'], { cwd, env });
  const { causes, differences } = events.find(({ type }) => type === 'jvm-compared');
  expect(text).toMatch(/JUnit 6 gets .*; test code gets .*Stream.toList/);
  expect(
    verdicts.filter((it) => it.endsWith(' passed')),
    text,
  ).toHaveLength(11);
  if (!hasVirtualDevice) return;
  expect(
    causes
      .flatMap(({ kind, differences: indexes }) => indexes.map((index) => `${differences[index].test.name} ${kind}`))
      .sort(),
  ).toEqual(['mainCode missing-api', 'record desugared-record', 'service modules']);
}, 600_000);

test('a watch sees each file that the tests are sent, and compiles an edit of Java itself', async () => {
  const files = (letter) =>
    reactor({ a: { DataTest: `assertEquals('${letter}', new FileReader("../data/.in").read());` } });
  const cwd = project({ ...files('x'), 'data/.in': 'x' });
  const running = artrun(['test', '--watch', '-s', device.serial], { cwd, env, timeout: 500_000 });
  stopAfterTest(running);
  const output = transcript(running.stdout, running.stderr);
  await output.until(/1 passed[^]*watching for changes/);
  writeFiles(cwd, { 'data/.in': 'y' });
  await output.until(/1 failed[^]*watching for changes/);
  const source = 'a/src/test/java/p/DataTest.java';
  writeFiles(cwd, { [source]: files('y')[source] });
  expect(await output.until(/1 passed/)).not.toContain('with Maven');
}, 600_000);
