// Gradle builds with nothing to compile, against Gradle's own run of their tests.
import { CLI } from '../../scripts/support/script.js';
import { writeFiles, type Files } from '../../scripts/support/toolchain.js';
import { gradleEnvironment, NO_GRADLE } from '../support/gradle.js';
import { ratio, type Figure } from './figure.js';
import { medians, type Stopwatch } from './stopwatch.js';

const MODULES = Array.from({ length: 30 }, (_, index) => `m${index}`);
const TESTS_OF_MODULE = 10;
const JUNIT_PROJECT = `apply plugin: 'java-library'
  repositories { mavenCentral() }
  dependencies {
    testImplementation 'org.junit.jupiter:junit-jupiter:5.14.1'
    testRuntimeOnly 'org.junit.platform:junit-platform-launcher'
  }
  test { useJUnitPlatform() }`;

function moduleFiles(name: string, index: number): Files {
  const tests = Array.from(
    { length: TESTS_OF_MODULE },
    (_, test) => `@org.junit.jupiter.api.Test void t${test}() { assert Code.number() == ${index}; }`,
  );
  return {
    [`${name}/build.gradle`]: index === 0 ? '' : `dependencies { implementation project(':m${index >> 1}') }`,
    [`${name}/src/main/java/${name}/Code.java`]: `package ${name}; class Code { static int number() { return ${index}; } }`,
    [`${name}/src/test/java/${name}/CodeTest.java`]: `package ${name}; class CodeTest { ${tests.join('\n')} }`,
  };
}

export async function* thirtyGradleModules(watch: Stopwatch): AsyncGenerator<Figure> {
  await writeBuild(watch, {
    'settings.gradle': `include ${MODULES.map((name) => `'${name}'`).join(', ')}`,
    'build.gradle': `subprojects { ${JUNIT_PROJECT} }`,
  });
  MODULES.forEach((name, index) => writeFiles(watch.folder, moduleFiles(name, index)));
  const { artrun, gradle } = await medians(3, {
    artrun: () => watch.artrunTest([], new RegExp(`^${MODULES.length * TESTS_OF_MODULE} passed in`, 'm')),
    async gradle() {
      await watch.deviceIsIdle();
      return watch.time('gradle', ['--console=plain', 'test', '--rerun'], /^> Task :m29:test$[^]*BUILD SUCCESSFUL/m);
    },
  });
  yield ratio('Thirty unchanged Gradle modules', artrun, ['gradle test --rerun', gradle], 1);
}

export async function* gradlePlugin(watch: Stopwatch): AsyncGenerator<Figure> {
  const tests = Array.from({ length: 200 }, (_, test) => `@org.junit.jupiter.api.Test void t${test}() {}`).join('\n');
  for (let index = 0; index < 100; index++) {
    writeFiles(watch.folder, { [`src/test/java/Many${index}Test.java`]: `class Many${index}Test { ${tests} }` });
  }
  await writeBuild(watch, { 'settings.gradle': '', 'build.gradle': JUNIT_PROJECT });
  watch.time(process.execPath, [CLI, 'init'], /^/);
  const gradle = (words: string[], expected: RegExp) => async (): Promise<number> => {
    await watch.deviceIsIdle();
    return watch.time('gradle', ['--console=plain', `-Partrun.program=${CLI}`, ...words], expected);
  };
  const { plugin, own } = await medians(3, {
    plugin: gradle(['artrunTest', `--serial=${watch.serial}`], /^20000 passed in/m),
    own: gradle(['test', '--rerun'], /^> Task :test$[^]*BUILD SUCCESSFUL/m),
  });
  yield ratio('20,000 tests through artrunTest', plugin, ['gradle test --rerun', own], 1);
}

async function writeBuild(watch: Stopwatch, files: Files): Promise<void> {
  const environment = await gradleEnvironment();
  if (environment === undefined) throw new Error(NO_GRADLE);
  Object.assign(process.env, environment);
  writeFiles(watch.folder, { ...files, 'gradle.properties': 'org.gradle.daemon.idletimeout=60000' });
}
