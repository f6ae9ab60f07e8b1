// Thirty Gradle modules with nothing to build, against Gradle's own run of their tests.
import { writeFiles, type Files } from '../../scripts/support/toolchain.js';
import { gradleEnvironment, NO_GRADLE } from '../support/gradle.js';
import { ratio, type Figure } from './figure.js';
import { medians, type Stopwatch } from './stopwatch.js';

const MODULES = Array.from({ length: 30 }, (_, index) => `m${index}`);
const TESTS_OF_MODULE = 10;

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
  const environment = await gradleEnvironment();
  if (environment === undefined) throw new Error(NO_GRADLE);
  writeFiles(watch.folder, {
    'settings.gradle': `include ${MODULES.map((name) => `'${name}'`).join(', ')}`,
    'gradle.properties': 'org.gradle.daemon.idletimeout=60000',
    'build.gradle': `subprojects {
      apply plugin: 'java-library'
      repositories { mavenCentral() }
      dependencies {
        testImplementation 'org.junit.jupiter:junit-jupiter:5.14.1'
        testRuntimeOnly 'org.junit.platform:junit-platform-launcher'
      }
      test { useJUnitPlatform() }
    }`,
  });
  MODULES.forEach((name, index) => writeFiles(watch.folder, moduleFiles(name, index)));
  Object.assign(process.env, environment);
  const { artrun, gradle } = await medians(3, {
    artrun: () => watch.artrunTest([], new RegExp(`^${MODULES.length * TESTS_OF_MODULE} passed in`, 'm')),
    async gradle() {
      await watch.deviceIsIdle();
      return watch.time('gradle', ['--console=plain', 'test', '--rerun'], /^> Task :m29:test$[^]*BUILD SUCCESSFUL/m);
    },
  });
  yield ratio('Thirty unchanged Gradle modules', artrun, ['gradle test --rerun', gradle], 1);
}
