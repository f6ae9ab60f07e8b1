import { join, relative } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { writeFiles } from '../../../scripts/support/toolchain.js';
import { topPomOf } from '../../../src/inputs/maven/top-pom.js';
import { build, classesIn, failureOf, project, useGradle, runOnJvm } from './support.js';

const MODULES = {
  'core/src/main/java/Core.java': 'public class Core { public static int one() { return 1; } }',
  'core/src/test/java/CoreTest.java': 'class CoreTest {}',
  'app/src/main/java/App.java': 'public class App {}',
  'app/src/test/resources/data.txt': '7',
  'app/src/test/java/AppTest.java': `public class AppTest {
    @org.junit.jupiter.api.Test void t() {}
    public static void main(String[] words) throws Exception {
      System.out.print(Core.one() + AppTest.class.getResourceAsStream("/data.txt").read() - '0');
    } }`,
};

async function expectAppAlone(inputs, root) {
  expect(await classesIn(inputs.archives.filter(({ holdsTests }) => holdsTests))).toEqual(['AppTest']);
  expect(await classesIn(inputs.archives)).toEqual(expect.arrayContaining(['App', 'Core']));
  expect(inputs.labels).toContain('junit-platform-launcher-1.8.2.jar');
  expect(await runOnJvm(inputs, 'AppTest')).toBe('8');
  const watched = inputs.sources.map((path) => relative(root, path).replaceAll('\\', '/'));
  const isWatched = (path) => watched.some((folder) => `${path}/`.startsWith(`${folder}/`));
  expect(['app/src/test/java', 'core/src/main/java'].filter(isWatched)).toHaveLength(2);
  expect(watched.filter((path) => /^(app|core|)$|target|\/build\b(?!\.)/.test(path))).toEqual([]);
}

describe('Maven', () => {
  const identity = (name) => `<groupId>example</groupId><artifactId>${name}</artifactId><version>1</version>`;
  const pom = (body) => `<project><modelVersion>4.0.0</modelVersion>${body}</project>`;
  const child = (name, body = '') => pom(`<parent>${identity('all')}</parent><artifactId>${name}</artifactId>${body}`);
  const utf16 = (xml) => Buffer.from(`\ufeff<?xml version="1.0" encoding="UTF-16"?>${xml}`, 'utf16le');
  const files = {
    ...MODULES,
    // As Windows PowerShell writes a file.
    'pom.xml': utf16(
      pom(`${identity('all')}<packaging>pom</packaging>
      <modules><module>core</module><module>app</module></modules>
      <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
      <build><resources><resource><directory>\${basedir}</directory><includes><include>NOTICE</include></includes></resource></resources></build>`),
    ),
    'core/pom.xml': child('core'),
    'app/pom.xml': child(
      'app',
      `<dependencies><dependency>${identity('core')}</dependency><dependency><groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId><version>5.8.2</version><scope>test</scope></dependency></dependencies>`,
    ),
  };

  test('builds one module with its siblings, or all of them, and shows errors as Maven wrote them', async () => {
    vi.stubEnv('MAVEN_OPTS', `${process.env.MAVEN_OPTS ?? ''} -XX:TieredStopAtLevel=1`);
    const root = project(files);
    await expectAppAlone(await build({ maven: [join(root, 'app')] }), root);
    const { modules, commands } = await build({ maven: [root], rebuild: true });
    expect(commands.filter((command) => command.includes('maven.ext.class.path'))).toHaveLength(1);
    // Maven 4.0.0-rc-4 and rc-5 hand their arguments to the shell's eval.
    expect(commands.join()).not.toContain('${');
    const testsOf = async ({ id, archives }) => [id, await classesIn(archives.filter(({ holdsTests }) => holdsTests))];
    expect(await Promise.all(modules.map(testsOf))).toEqual([
      ['core', ['CoreTest']],
      ['app', ['AppTest']],
    ]);
    const program = await build({ maven: [root], purpose: 'main' });
    expect(await classesIn(program.archives)).toEqual(['App', 'Core']);
    expect((await failureOf({ maven: [root], module: ['cor'] })).message).toBe('the build has no module cor');
    writeFiles(root, { 'core/src/main/java/Bad.java': 'class Bad { int x = y; }' });
    expect((await failureOf({ maven: [root] })).message).toMatch(/Bad\.java:\[1,21\] cannot find symbol/);
  });

  test("sees Maven 4's subprojects, listed or not", () => {
    const modern = (body) => `<project><modelVersion>4.1.0</modelVersion><packaging>pom</packaging>${body}</project>`;
    const root = project({
      'pom.xml': modern('<subprojects><subproject>libs</subproject></subprojects>'),
      'libs/pom.xml': modern(''),
      'libs/core/pom.xml': pom('<packaging>pom</packaging>'),
      'libs/core/unlisted/pom.xml': pom(''),
      'unlisted/pom.xml': pom(''),
    });
    const poms = ['', 'libs/core', 'libs/core/unlisted', 'unlisted'].map((folder) => join(root, folder, 'pom.xml'));
    expect(poms.map(topPomOf)).toEqual([poms[0], poms[0], poms[2], poms[3]]);
  });

  test('names a folder without a POM', async () => {
    expect((await failureOf({ maven: [project()] })).message).toContain('no pom.xml');
  });
});

describe('Gradle', () => {
  test('builds a JVM module with its siblings, under the configuration cache and Isolated Projects', async ({
    skip,
  }) => {
    await useGradle(skip);
    const root = project({
      ...MODULES,
      'gradle.properties': [
        'daemon=false',
        'configuration-cache=true',
        'unsafe.isolated-projects=true',
        'jvmargs=-XX:TieredStopAtLevel=1',
      ]
        .map((property) => `org.gradle.${property}`)
        .join('\n'),
      'settings.gradle': "include 'core', 'app'",
      'core/build.gradle': "plugins { id 'java-library' }",
      'app/build.gradle': `plugins { id 'java' }
        repositories { mavenCentral() }
        dependencies { implementation project(':core'); testImplementation 'org.junit.jupiter:junit-jupiter-api:5.8.2' }`,
    });
    await expectAppAlone(await build({ gradle: [join(root, ':app')] }), root);
  });
});
