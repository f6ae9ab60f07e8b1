// Each build here waits for artrun to dex something, and then changes what it has already announced.
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { findR8Jar } from '../../src/build/tools/d8.js';
import { dependency } from '../fixtures/build/projects.js';
import { project, runTests } from '../support/cli.js';
import { useDevice } from '../support/device.js';
import { gradleEnvironment, NO_GRADLE } from '../support/gradle.js';

const device = useDevice();
const SOURCES = {
  'src/main/resources/word.txt': 'early',
  'src/test/java/WordTest.java': `public class WordTest { @org.junit.Test public void late() {
    org.junit.Assert.assertEquals("late", new java.util.Scanner(getClass().getResourceAsStream("/word.txt")).next());
  } }`,
};

// Beside Maven, nothing is downloaded.
beforeAll(() => findR8Jar({ onProgress() {} }));

async function expectHeadStart(filesFor, variables = {}) {
  const cache = project();
  const cwd = project({ ...SOURCES, ...filesFor(join(cache, 'entries', 'dex')) });
  const { verdicts, text } = await runTests(device.serial, [], { cwd, env: { ...variables, ARTRUN_CACHE_DIR: cache } });
  expect(verdicts, text).toEqual(['WordTest#late passed']);
}

test('libraries are dexed while Maven builds, and what it makes in the end is what runs', () =>
  expectHeadStart((dexCache) => ({
    'pom.xml': `<project><modelVersion>4.0.0</modelVersion><groupId>example</groupId><artifactId>a</artifactId><version>1</version>
      <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
      <dependencies>${dependency('junit:junit:4.13.2')}</dependencies>
      <build><plugins><plugin><artifactId>maven-antrun-plugin</artifactId><version>3.1.0</version><executions><execution>
        <phase>process-test-classes</phase><goals><goal>run</goal></goals><configuration><target>
          <waitfor maxwait="90" maxwaitunit="second" timeoutproperty="isLate"><available file="${dexCache}"/></waitfor>
          <fail if="isLate">nothing was dexed</fail>
          <echo file="target/classes/word.txt">late</echo>
        </target></configuration>
      </execution></executions></plugin></plugins></build></project>`,
  })));

test('libraries are dexed while Gradle builds', async ({ skip }) => {
  const files = (dexCache) => ({
    'settings.gradle': '',
    'gradle.properties': 'org.gradle.daemon=false\norg.gradle.configuration-cache=true',
    'build.gradle': `plugins { id 'java' }
      repositories { mavenCentral() }
      dependencies { testImplementation 'junit:junit:4.13.2' }
      def (dex, word) = [file('${dexCache}'), file('build/resources/main/word.txt')]
      compileTestJava.doLast {
        assert (1..900).any { sleep(100); dex.exists() }
        word.text = 'late'
      }`,
  });
  await expectHeadStart(files, (await gradleEnvironment()) ?? skip(NO_GRADLE));
});
