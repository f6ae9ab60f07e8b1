import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withDefaults } from '../../../src/cli/option-values.js';
import { hasAssertions, hostJvmOf } from '../../../src/inputs/jvm-arguments.js';
import { withBuildSettings } from '../../../src/inputs/vm-settings.js';
import { project } from '../../support/cli.js';

const root = join(import.meta.dirname, 'a (1)', 'project');
const files = { project: { roots: [{ path: root, name: '' }] } };
const settings = (fields) => ({
  ...{ workingFolder: join(root, 'core'), properties: [], environment: [], jvmArguments: [], retries: 0 },
  ...fields,
});
const fold = (given, fields) =>
  withBuildSettings(withDefaults(given), { tests: settings(fields), unapplied: [] }, files);

test("the user's options win, even where they repeat a default", () => {
  const build = {
    properties: Object.entries({ a: 'build', b: 'build' }),
    environment: Object.entries({ A: 'build', B: 'build' }),
    ...{ forksEachClass: true, retries: 2, jvmArguments: ['-Xcheck:jni', '-Db=early'] },
  };
  expect(fold({}, build).options).toMatchObject({
    isolate: 'class',
    retries: 2,
    checkJni: true,
    define: ['b=build', 'a=build'],
  });
  expect(fold({ define: ['a'], env: ['B=mine'], isolate: 'none', retries: 0 }, build)).toMatchObject({
    options: { define: ['b=build', 'a'], env: ['A=build', 'B=mine'], isolate: 'none', retries: 0 },
    unapplied: [],
  });
});

test('the variables of a time zone and a locale apply, unless a property says otherwise', () => {
  const environment = Object.entries({ TZ: 'Asia/Tokyo', LANG: 'tr_TR.UTF-8' });
  expect(fold({}, { environment, jvmArguments: ['-Duser.country=CY'] }).options.define).toEqual([
    'user.timezone=Asia/Tokyo',
    'user.language=tr',
    'user.country=CY',
  ]);
});

test('the last word on assertions counts', () => {
  const lines = [[], ['-ea'], ['-ea', '-da'], ['-da', '-enableassertions']];
  expect(lines.map((jvmArguments) => hasAssertions({ jvmArguments }))).toEqual([false, true, false, true]);
});

test("the project's paths become the device's, and a file elsewhere cannot be had", () => {
  const elsewhere = join(project({ 'agent.jar': '' }), 'agent.jar');
  const paths = {
    data: `file:${join(root, 'core', 'x')}`,
    near: `${root}-api`,
    jar: elsewhere,
    'java.io.tmpdir': '/tmp',
  };
  expect(fold({}, { properties: Object.entries(paths) })).toMatchObject({
    options: { define: ['data=file:{artrun:files}/core/x', `near=${root}-api`, `jar=${elsewhere}`] },
    unapplied: ['-Djar'],
  });
  expect(fold({}, { workingFolder: '/tmp' }).unapplied).toEqual(['workingDirectory']);
});

test('what ordinary projects set is harmless', () => {
  const jvmArguments = [
    ...[
      '-ea',
      '-esa',
      '-Xmx1g',
      '-Xss4m',
      '-XX:+UseG1GC',
      '-XX:MaxMetaspaceSize=1g',
      '-Xshare:off',
      '--enable-preview',
    ],
    ...['--add-opens', 'a/b=c', '--add-modules=x', '--illegal-access=deny', '-Dfile.encoding=ISO-8859-1', '-ea:p...'],
    ...['-javaagent:/r/org.jacoco.agent-0.8.13-runtime.jar=destfile=x', '-javaagent:/r/mockito-core-5.20.0.jar'],
  ];
  expect(fold({}, { jvmArguments }).unapplied).toEqual([]);
  // The JVM of --compare-jvm gets them, but must not add to the build's coverage.
  expect(hostJvmOf([], settings({ jvmArguments })).ofBuild.arguments).toEqual(jvmArguments.toSpliced(-2, 1));
});

test('what cannot be applied is named, and no value is', () => {
  const { options, unapplied } = fold(
    {},
    {
      environment: Object.entries({ PATH: 'secret', 'NOT-A-NAME': 'secret' }),
      jvmArguments: [
        '-ea',
        '-da:p...',
        '-javaagent:/jacoco/aspectjweaver-1.9.jar=secret',
        '@secret',
        '-Xbootclasspath/a:secret',
      ],
    },
  );
  expect(options.env).toEqual([]);
  expect(unapplied).toEqual([
    '-da',
    '-javaagent:aspectjweaver',
    '@argfile',
    '-Xbootclasspath/a',
    'env.PATH',
    'env.NOT-A-NAME',
  ]);
});

test("an Android module's runner arguments come under the user's", () => {
  const module = {
    deviceTests: {
      runnerArguments: Object.entries({ a: 'x=y', b: 'build', 'd=': '' }),
      installOptions: [],
      utilityApks: [],
    },
    unapplied: [],
  };
  expect(withBuildSettings(withDefaults({ runnerArg: ['b=mine'] }), module, undefined)).toMatchObject({
    options: { runnerArg: ['a=x=y', 'b=mine'] },
    unapplied: ['-e d='],
  });
});
