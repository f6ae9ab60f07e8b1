// The tests that artrun plans for a project, against those that its own build reports.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { globSync } from 'tinyglobby';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { writeFiles } from '../../../scripts/support/toolchain.js';
import { makePlan } from '../../../src/plan/planner.js';
import { ASSORTED_LIBRARIES, ASSORTED_TESTS, gradleBuild, pom } from '../../fixtures/build/projects.js';
import { refusal, request, testsIn } from '../../fixtures/plan/planning.js';
import { build, failureOf, project, useGradle } from './support.js';

const planOf = ({ archives, rule }, selection = {}) => makePlan(archives, { ...request(selection), rule });
async function planned({ modules }, selection = {}) {
  const plans = await Promise.all(modules.map((module) => planOf(module, selection)));
  return [...new Set(plans.flatMap(testsIn))].sort();
}

function reported(root, folder) {
  const cases = globSync(`${folder}/TEST-*.xml`, { cwd: root, absolute: true }).flatMap((file) => [
    ...readFileSync(file, 'utf8').matchAll(/<testcase name="(\w+)[^"]*" classname="(?:\w+\.)*([^"]+)"/g),
  ]);
  rmSync(join(root, folder), { recursive: true });
  return [...new Set(cases.map(([, name, className]) => `${className}#${name}`))].sort();
}

beforeEach(() => void vi.stubEnv('MAVEN_OPTS', `${process.env.MAVEN_OPTS ?? ''} -XX:TieredStopAtLevel=1`));

describe('Maven', () => {
  const libraries = ASSORTED_LIBRARIES;
  async function byMaven(root, ...flags) {
    await execa('mvn', ['-B', '-q', 'test', ...flags], { cwd: root });
    return reported(root, 'target/surefire-reports');
  }

  test("Surefire's defaults hold, and what the user names runs all the same", async () => {
    const surefire = '<configuration><excludedGroups>slow</excludedGroups></configuration>';
    const root = project({ ...ASSORTED_TESTS, 'pom.xml': pom({ libraries, surefire }) });
    const inputs = await build({ maven: [root] });
    expect(await planned(inputs)).toEqual(await byMaven(root));
    expect((await planOf(inputs)).notices).toEqual([
      'the build leaves out 4 classes: OddSpec, OldTest, PlainTest$StaticTest, ServerIT',
    ]);
    expect(await planned(inputs, { classes: ['ServerIT', 'ManyTests'] })).toEqual(['ManyTests#t', 'ServerIT#t']);
    expect(await planned(inputs, { classes: ['PlainTest#slow'] })).toEqual(['PlainTest#slow']);
    expect(await planned(inputs, { filters: ['*IT', 'Many*'] })).toEqual(['ManyTests#t', 'ServerIT#t']);
    expect(await planned(inputs, { filters: ['p.*'] })).toEqual(await planned(inputs));
    expect(await planned(inputs, { tags: ['slow'] })).toEqual(['ManyTests#both', 'PlainTest#slow']);
  });

  test('patterns of each kind, several executions, and profiles that are active or named', async () => {
    const surefire = `<configuration>
        <includes><include>%regex[.*Odd.*], p.deep.*</include><include>**/Plain*.java</include><include>\${extra}</include></includes>
        <excludesFile>excluded.txt</excludesFile>
      </configuration>
      <executions>
        <execution><id>second</id><goals><goal>test</goal></goals>
          <configuration><test>Many*, !#b?th</test></configuration></execution>
        <execution><id>later</id><phase>integration-test</phase><goals><goal>test</goal></goals>
          <configuration><test>TestFirst</test></configuration></execution>
      </executions>`;
    const more = `<profiles>
      <profile><id>present</id><activation><file><exists>excluded.txt</exists></file></activation>
        <properties><extra>Nothing</extra><excludedGroups>slow</excludedGroups></properties></profile>
      <profile><id>its</id><properties><extra>*IT</extra></properties></profile>
      <profile><id>idle</id><properties><skipTests>true</skipTests></properties></profile></profiles>`;
    const root = project({
      ...ASSORTED_TESTS,
      'pom.xml': pom({ libraries, surefire, more }),
      'excluded.txt': '# A comment\r\n\r\n**/deep/Other*\r\n',
    });
    const expected = await byMaven(root, '-Pits');
    expect(expected).toEqual(expect.arrayContaining(['ServerIT#t', 'PlainTest$StaticTest#alone', 'ManyTests#t']));
    expect(await planned(await build({ maven: [root], mavenProfile: ['its'] }))).toEqual(expected);
    const idle = { maven: [root], mavenProfile: ['idle'] };
    expect(await refusal(build(idle))).toMatch(/^the build runs no test[^]*--no-build-settings/);
    const named = await build({ ...idle, class: ['ServerIT'], module: ['.@second'] });
    expect([named.modules.length, await planned(named, { classes: ['ServerIT'] })]).toEqual([1, ['ServerIT#t']]);
    expect((await failureOf({ maven: [root], mavenProfile: ['itz'] })).message).toContain('has no profile itz');
  });

  test('properties come from each of their sources, and unknown settings are named', async () => {
    const surefire = `<configuration>
      <argLine>@{late} \${unset} -Dquoted="a b" -Dboth=line -Xmx1g</argLine>
      <systemPropertyVariables><both>variable</both><absent>\${unset}</absent><empty/><module>&lt;&#233;&gt;</module><repository>in \${settings.localRepository}</repository></systemPropertyVariables>
      <systemProperties><property><name>old</name><value>007</value></property></systemProperties>
      <systemPropertiesFile>test.properties</systemPropertiesFile>
      <environmentVariables><MODE>quiet</MODE></environmentVariables>
      <properties><configurationParameters>junit.a = 1
        junit.b: 2</configurationParameters><listener>p.Listener</listener></properties>
      <reuseForks>false</reuseForks><runOrder>reversealphabetical</runOrder><trimStackTrace>true</trimStackTrace><objectFactory>x</objectFactory>
      <jvm>\${unset}</jvm>
    </configuration>`;
    const root = project({
      'pom.xml': pom({ libraries: [], surefire }),
      'test.properties': 'filed=yes',
      'src/test/java/A.java': 'class A {}',
      '.mvn/maven.config': '-Dsurefire.rerunFailingTestsCount=2\n-Duser\n',
    });
    const { options, unapplied, classOrder } = await build({ maven: [root] });
    const { localRepository, ...properties } = Object.fromEntries(options.define.map((word) => word.split(/=(.*)/, 2)));
    expect(properties).toEqual({
      ...{
        late: 'yes',
        quoted: 'a b',
        both: 'variable',
        absent: '',
        empty: '',
        module: '<é>',
        old: '007',
        filed: 'yes',
      },
      ...{
        user: 'true',
        'surefire.rerunFailingTestsCount': '2',
        basedir: '{artrun:files}',
        'junit.a': '1',
        'junit.b': '2',
      },
      repository: `in ${localRepository}`,
    });
    expect(options).toMatchObject({ env: ['MODE=quiet'], isolate: 'class', retries: 2 });
    expect([classOrder, unapplied]).toEqual(['descending', ['objectFactory', 'listener']]);
  });
});

describe('Gradle', () => {
  test("the test task's patterns, filter, tags, properties and environment", async ({ skip }) => {
    await useGradle(skip);
    const task = `useJUnitPlatform { excludeTags 'slow' }
      exclude '**/deep', '**/*IT.class'
      exclude { it.name == 'OddSpec.class' }
      filter { includeTestsMatching 'p.*'; excludeTestsMatching '*Test.two' }
      systemProperties System.properties.findAll { it.key.startsWith('java.') }
      systemProperty 'answer', 42
      systemProperty 'user.language', 'tr'
      jvmArgs '-Dline=a=b', '-Xss4m'
      environment 'MODE', 'quiet'
      forkEvery = 1`;
    const root = project({ ...ASSORTED_TESTS, ...gradleBuild(task, ASSORTED_LIBRARIES) });
    const inputs = await build({ gradle: [root] });
    await execa('gradle', ['--quiet', 'test'], { cwd: root });
    expect(await planned(inputs)).toEqual(reported(root, 'build/test-results/test'));
    expect(inputs.options.define).toEqual(expect.arrayContaining(['answer=42', 'user.language=tr', 'line=a=b']));
    expect(inputs).toMatchObject({ options: { env: ['MODE=quiet'], isolate: 'class' }, unapplied: [] });

    writeFiles(root, gradleBuild("doFirst { systemProperty 'late', 1 }", ASSORTED_LIBRARIES));
    const byDefault = await build({ gradle: [root] });
    expect(await planned(byDefault)).toEqual(['OldTest#t']);
    expect(byDefault.options.define).toContain('late=1');
  }, 400_000);
});
