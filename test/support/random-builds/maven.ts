// A random project as a Maven build.
import { join } from 'node:path';
import { execa } from 'execa';
import { dependency } from '../../fixtures/build/projects.js';
import { verdictsIn } from './compare.js';

const identity = (name) => `<groupId>random</groupId><artifactId>${name}</artifactId><version>1</version>`;
const pom = (body) => `<project><modelVersion>4.0.0</modelVersion>${body}</project>`;
export const QUICK_MAVEN = { MAVEN_OPTS: `${process.env.MAVEN_OPTS ?? ''} -XX:TieredStopAtLevel=1` };

function modulePom(module) {
  const properties = (run, colour) =>
    `<systemPropertyVariables><run>${run}</run><colour>${colour}</colour></systemPropertyVariables>`;
  const second = `<executions><execution><id>second</id><goals><goal>test</goal></goals><configuration>
    <reportsDirectory>target/second-reports</reportsDirectory>${properties('second', module.second)}
    </configuration></execution></executions>`;
  const libraries = ['junit:junit:4.13.2', `org.apache.commons:commons-lang3:${module.library}`];
  if (module.needs) libraries.push(`random:${module.needs.name}:1`);
  const top = `${module.folder.replace(/[^/]+/g, '..')}/pom.xml`;
  return pom(`<parent>${identity('top')}<relativePath>${top}</relativePath></parent><artifactId>${module.name}</artifactId>
    <properties><surefire.rerunFailingTestsCount>${module.retries}</surefire.rerunFailingTestsCount></properties>
    <dependencies>${libraries.map(dependency).join('')}</dependencies>
    <profiles><profile><id>colours</id><activation><file><exists>data/value.txt</exists></file></activation>
      <properties><chosen>${module.property}</chosen></properties></profile></profiles>
    <build><testSourceDirectory>${module.testFolder}</testSourceDirectory><plugins><plugin>
      <artifactId>maven-surefire-plugin</artifactId><version>3.5.2</version>
      <configuration>
        <argLine>-Xmx200m -XX:TieredStopAtLevel=1 -Duser.language=${module.language} -Duser.timezone=${module.zone}</argLine>
        ${properties('first', '${chosen}')}
        <environmentVariables><COLOUR>${module.variable}</COLOUR></environmentVariables>
        <enableAssertions>${module.assertions}</enableAssertions>
        ${module.excluded && `<excludes><exclude>**/${module.excluded}.java</exclude></excludes>`}
      </configuration>${module.second && second}
    </plugin></plugins></build>`);
}

export const maven = {
  filesOf({ modules }) {
    const list = (condition) =>
      `<modules>${modules.flatMap((it) => (it.condition === condition ? `<module>${it.folder}</module>` : [])).join('')}</modules>`;
    const profile = (id, jdk) =>
      `<profile><id>${id}</id><activation><jdk>${jdk}</jdk></activation>${list(id)}</profile>`;
    return {
      'pom.xml': pom(`${identity('top')}<packaging>pom</packaging>${list('')}
        <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
        <profiles>${profile('holds', '[8,)')}${profile('fails', '1.4')}</profiles>`),
      ...Object.fromEntries(modules.map((module) => [`${module.folder}/pom.xml`, modulePom(module)])),
    };
  },

  async test(cwd, { modules }) {
    await execa('mvn', ['-B', '-q', 'test', '-Dmaven.test.failure.ignore'], { cwd, env: QUICK_MAVEN });
    return modules.flatMap(({ folder }) => [
      ...verdictsIn(join(cwd, folder, 'target', 'surefire-reports'), folder),
      ...verdictsIn(join(cwd, folder, 'target', 'second-reports'), `${folder}@second`),
    ]);
  },
};
