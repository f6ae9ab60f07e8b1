import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { compile, mavenJars, writeFiles } from '../../../scripts/support/toolchain.js';
import { resolveDependencies } from '../../../src/build/class-path/maven-resolver.js';
import { build, classesIn, failureOf, project, putOnPath } from './support.js';

const JUPITER = { 'NewTest.java': 'class NewTest { @org.junit.jupiter.api.Test void t() {} }' };
const JUNIT_4 = { 'OldTest.java': 'import org.junit.*; public class OldTest { @Test public void t() {} }' };

const librariesOf = ({ archives }) =>
  archives
    .filter(({ holdsTests }) => !holdsTests)
    .map(({ label }) => label.replace('.jar', ''))
    .sort();

test('plain JUnit 4 gets no Platform, and code without tests no JUnit', async () => {
  expect(librariesOf(await build({ src: [project(JUNIT_4)] }))).toEqual(['hamcrest-core-1.3', 'junit-4.13.2']);
  expect(librariesOf(await build({ src: [project({ 'A.java': 'class A {}' })] }))).toEqual([]);
});

test('Jupiter gets its engine and launcher, except for a main', async () => {
  const src = [project(JUPITER)];
  const api = [
    'apiguardian-api-1.1.2',
    'junit-jupiter-api-5.14.1',
    'junit-platform-commons-1.14.1',
    'opentest4j-1.3.0',
  ];
  const engine = ['junit-jupiter-engine-5.14.1', 'junit-platform-engine-1.14.1', 'junit-platform-launcher-1.14.1'];
  expect(librariesOf(await build({ src, purpose: 'main' }))).toEqual(api);
  expect(librariesOf(await build({ src }))).toEqual([...api, ...engine].sort());
});

test('the console gets Vintage only for older tests', async () => {
  const [modern, old] = [JUPITER, JUNIT_4].map((files) => ({ src: [project(files)], purpose: 'console' }));
  expect(librariesOf(await build(modern)).join()).toMatch(/^(?!.*vintage).*platform-console/);
  expect(librariesOf(await build(old)).join()).toMatch(/^(?!.*jupiter).*platform-console.*vintage/);
});

test('parameterised tests, suites and matchers get their APIs, and no suite engine', async () => {
  const source = `import static org.hamcrest.Matchers.*;
    @org.junit.platform.suite.api.Suite class All { @org.junit.jupiter.params.ParameterizedTest void t() { hasSize(1); } }`;
  const libraries = librariesOf(await build({ src: [project({ 'All.java': source })] })).join();
  expect(libraries).toMatch(/^(?!.*suite-engine).*hamcrest-2\.2.*jupiter-params.*suite-api/);
});

test("classes get what they lack in their own JUnit's version, unless --junit-version says otherwise", async () => {
  const own = await mavenJars(['org.junit.jupiter:junit-jupiter-api:5.8.2']);
  const classpath = [await compile(JUPITER, own), ...own];
  const junitOf = (inputs) => librariesOf(inputs).flatMap((label) => /junit-[a-z-]+-[\d.]+$/.exec(label) ?? []);
  const names = (minor) => [
    ...['api', 'engine'].map((name) => `junit-jupiter-${name}-5.${minor}`),
    ...['commons', 'engine', 'launcher'].map((name) => `junit-platform-${name}-1.${minor}`),
  ];
  expect(junitOf(await build({ classpath })).sort()).toEqual(names('8.2'));
  expect(junitOf(await build({ classpath, junitVersion: '5.14.1' })).sort()).toEqual(names('14.1'));
  expect((await failureOf({ classpath, junitVersion: 'five' })).message).toContain('--junit-version five');
});

test('fetches an AAR and its dependencies, and then needs no Maven', async () => {
  const dependency = ['com.jakewharton.timber:timber:4.7.1'];
  const inputs = await build({ dependency });
  expect(librariesOf(inputs)).toEqual(['annotations-16.0.1', 'timber-4.7.1.aar']);
  expect(await classesIn(inputs.archives)).toContain('timber.log.Timber');
  expect((await build({ dependency })).commands).toEqual([]);
});

test('names a malformed or unknown dependency', async () => {
  expect((await failureOf({ dependency: ['junit:junit'] })).message).toContain('is not group:artifact:version');
  expect((await failureOf({ dependency: ['a:b:1</version>'] })).message).toContain('is not group:artifact:version');
  expect((await failureOf({ dependency: ['junit:junit:4.0.404'] })).message).toMatch(
    /\[ERROR\].*junit:junit:jar:4\.0\.404/s,
  );
});

test.skipIf(process.platform === 'win32').each([
  ['1.0', '1.0', { afterDeletion: 1, afterInstall: 0, nextDay: 0 }],
  ['1.0-SNAPSHOT', '1.0-SNAPSHOT', { afterDeletion: 1, afterInstall: 1, nextDay: 1 }],
  ['[1,2)', '1.5', { afterDeletion: 1, afterInstall: 1, nextDay: 1 }],
])('asks Maven about version %s again only when the answer may differ', async (wanted, found, expected) => {
  const folder = project();
  const jar = join(folder, 'lib', found, `lib-${found}.jar`);
  const [mvn, log] = writeFiles(folder, {
    mvn: `#!/bin/sh\nprintf x >> '${folder}/log'; printf jar > '${jar}'
      for word; do case "$word" in -Dmdep.outputFile=*) printf %s '${jar}' > "\${word#*=}";; esac; done`,
    log: '',
    [`lib/${found}/lib-${found}.pom`]: '',
  });
  chmodSync(mvn, 0o755);
  putOnPath(folder);
  vi.stubEnv('ARTRUN_CACHE_DIR', join(folder, 'cache'));
  const runsAfter = async (change) => {
    const before = readFileSync(log).length;
    change();
    expect(await resolveDependencies({ onProgress() {} }, [`example:lib:${wanted}`])).toEqual([jar]);
    return readFileSync(log).length - before;
  };
  expect([await runsAfter(() => {}), await runsAfter(() => {})]).toEqual([1, 0]);
  expect({
    afterDeletion: await runsAfter(() => rmSync(jar)),
    afterInstall: await runsAfter(() => writeFiles(folder, { 'lib/maven-metadata-local.xml': '' })),
    nextDay: await runsAfter(() => vi.setSystemTime(Date.now() + 25 * 3_600_000)).finally(vi.useRealTimers),
  }).toEqual(expected);
});

test('--junit-version replaces every jar of that JUnit, and only of that one', async () => {
  const dependency = ['org.junit.platform:junit-platform-suite:1.8.2', 'junit:junit:4.12'];
  const libraries = librariesOf(await build({ dependency, junitVersion: '5.14.1', purpose: 'main' }));
  expect(libraries).toEqual(expect.arrayContaining(['junit-platform-suite-engine-1.14.1', 'junit-4.12']));
  expect(libraries.join()).not.toMatch(/(engine|api|commons|launcher)-1\.8\.2/);
});
