// A random project as a Gradle build.
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { gradleEnvironment, NO_GRADLE } from '../gradle.js';
import { expectSameAsBuild, verdictsIn } from './compare.js';

function buildScript(module) {
  // Gradle has several places for a setting. Another of the module's values picks one.
  const colour = (value) =>
    module.data === 'red'
      ? `systemProperty 'colour', '${value}'`
      : `doFirst { it.systemProperty 'colour', '${value}' }`;
  const second = `tasks.register('second', Test) {
    testClassesDirs = sourceSets.test.output.classesDirs
    classpath = sourceSets.test.runtimeClasspath
    systemProperty 'run', 'second'
    ${colour(module.second)}
  }`;
  return `plugins { id 'java-library'; id 'org.gradle.test-retry' version '1.6.2' }
    repositories { mavenCentral() }
    dependencies {
      testImplementation 'junit:junit:4.13.2', 'org.apache.commons:commons-lang3:${module.library}'
      ${module.needs ? `implementation project(':${module.needs.name}')` : ''}
    }
    sourceSets.test.java.srcDirs = ['${module.testFolder}']
    tasks.withType(Test).configureEach {
      jvmArgs '-Xmx200m', '-XX:TieredStopAtLevel=1', '-Duser.timezone=${module.zone}'
      systemProperty 'user.language', '${module.language}'
      environment 'COLOUR', '${module.variable}'
      enableAssertions = ${module.assertions}
      retry.maxRetries = ${module.retries}
      ${module.excluded && `exclude '**/${module.excluded}.class'`}
    }
    test {
      systemProperty 'run', 'first'
      ${colour(module.property)}
    }
    ${module.second && second}`;
}

/** If the first module has a second task, all tasks are asked for by name. Otherwise the run is a bare one. */
function tasksOf({ modules }) {
  return modules
    .filter(({ condition }) => condition !== 'fails')
    .flatMap(({ name, folder, second }) => [
      { id: `:${name}`, folder, task: 'test' },
      ...(modules[0].second && second ? [{ id: `:${name}:second`, folder, task: 'second' }] : []),
    ]);
}

const gradleWith = (env) => ({
  filesOf(model) {
    const { modules } = model;
    const include = ({ name, folder, condition }) =>
      `if (file('${condition === 'fails' ? 'absent' : folder}').exists()) { include '${name}'; project(':${name}').projectDir = file('${folder}') }`;
    return {
      'settings.gradle': modules.map(include).join('\n'),
      'gradle.properties': [
        `org.gradle.configuration-cache=${modules[0].helper === 'red'}`,
        'org.gradle.jvmargs=-Xmx1g -XX:TieredStopAtLevel=1 -XX:+UseSerialGC',
        'org.gradle.daemon.idletimeout=60000',
      ].join('\n'),
      'artrun.config.json': JSON.stringify(modules[0].second ? { module: tasksOf(model).map(({ id }) => id) } : {}),
      ...Object.fromEntries(modules.map((module) => [`${module.folder}/build.gradle`, buildScript(module)])),
    };
  },

  async test(cwd, model) {
    const tasks = tasksOf(model);
    const words = ['--quiet', '--continue', ...new Set(tasks.map(({ task }) => task))];
    const { failed } = await execa('gradle', words, { cwd, env, reject: false });
    const verdicts = tasks.flatMap(({ id, folder, task }) =>
      verdictsIn(join(cwd, folder, 'build/test-results', task), id),
    );
    expect(failed).toBe(verdicts.some((line) => line.endsWith('failed')));
    return verdicts;
  },
});

export async function expectSameAsGradle(trial, skip) {
  // A module's variable often has the same value as the shell's.
  const env = { ...((await gradleEnvironment()) ?? skip(NO_GRADLE)), COLOUR: 'red' };
  await expectSameAsBuild(gradleWith(env), { ...trial, env });
}
