import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { ruleFor } from '../../../src/inputs/test-settings.js';
import { withDefaults } from '../../../src/cli/option-values.js';
import { withWorkFolder } from '../../../src/device/work-folder.js';
import { withBuildSettings, withDeviceTestSettings } from '../../../src/inputs/vm-settings.js';

const root = resolve('/home/a (1)/project');
const module = join(root, 'core');

const settings = (fields) => ({
  ...{ root, module, workingFolder: module, buildFolder: join(module, 'target'), classFolders: [], runsTests: true },
  ...{ rule: ruleFor([], {}), properties: [], environment: [], jvmArguments: [], assertions: true },
  ...{ forksEachClass: false, retries: 0, unapplied: [], ...fields },
});
const fold = (given, ...tests) => withBuildSettings(withDefaults(given), tests.map(settings), undefined);

test("the user's options win, even where they repeat a default", () => {
  const build = {
    properties: Object.entries({ a: 'build', b: 'build' }),
    environment: Object.entries({ A: 'build', B: 'build' }),
    ...{ forksEachClass: true, retries: 2 },
  };
  expect(fold({}, build).options).toMatchObject({ isolate: 'class', retries: 2, define: ['a=build', 'b=build'] });
  expect(fold({ define: ['a'], env: ['B=mine'], isolate: 'none', retries: 0 }, build)).toMatchObject({
    options: { define: ['b=build', 'a'], env: ['A=build', 'B=mine'], isolate: 'none', retries: 0 },
    notices: [],
  });
});

test("the locale's country also gets the name that Android reads", () => {
  expect(fold({}, { properties: [['user.country', 'TR']] }).options.define).toEqual([
    'user.country=TR',
    'user.region=TR',
  ]);
});

test('assertions are off only if they are in every module', () => {
  const off = { assertions: false };
  expect(fold({}, off, off)).toMatchObject({ options: { jvmArguments: ['-da'] }, notices: [] });
  expect(fold({}, off, {})).toMatchObject({
    options: { jvmArguments: [] },
    notices: [expect.stringContaining('enableAssertions')],
  });
});

test("paths in the module become those of the run's working folder, and others are named", () => {
  const paths = { basedir: module, data: `file:${join(module, 'target', 'x')}`, sibling: `${module}-api` };
  const { options, notices } = fold({}, { properties: Object.entries(paths) });
  expect(withWorkFolder(options.define, '/w$&')).toEqual([
    'basedir=/w$&',
    'data=file:/w$&/target/x',
    `sibling=${module}-api`,
  ]);
  expect(notices).toEqual([expect.stringMatching(/outside the tests' working folder.*: -Dsibling$/)]);
});

test('what does not apply is named, and no value is', () => {
  const { options, notices } = fold(
    {},
    {
      properties: Object.entries({ 'user.timezone': 'secret', 'file.encoding': 'UTF-8', shared: 'secret1' }),
      environment: Object.entries({ PATH: 'secret', 'NOT-A-NAME': 'secret' }),
      jvmArguments: ['-ea', '--add-opens', 'a/b=c', '-Xmx1g', '-javaagent:secret.jar=secret', '-XX:OnError=secret'],
      unapplied: ['parallel'],
    },
    { properties: [['shared', 'secret2']] },
    { properties: [['idle', 'secret']], runsTests: false },
  );
  expect(notices).toEqual([
    'these test settings of the build do not apply: parallel, -Xmx, -javaagent, -XX:OnError, -Duser.timezone, $PATH, $NOT-A-NAME',
    expect.stringMatching(/several values.*: -Dshared$/),
  ]);
  expect(options).toMatchObject({
    define: ['shared=secret1'],
    env: [],
    jvmArguments: ['--add-opens=a/b=c', '-Duser.timezone=secret'],
  });
});

test("an Android module's runner arguments come under the user's", () => {
  const modules = [
    { runnerArguments: Object.entries({ a: 'x=y', b: 'build', c: '1', 'd=': '' }), unapplied: ['androidTestUtil'] },
    { runnerArguments: Object.entries({ a: 'x=y', b: 'other', c: '2' }), unapplied: [] },
  ];
  expect(withDeviceTestSettings(withDefaults({ runnerArg: ['b=mine'] }), modules)).toMatchObject({
    options: { runnerArg: ['a=x=y', 'c=1', 'b=mine'] },
    notices: [expect.stringMatching(/do not apply: androidTestUtil, -e d=$/), expect.stringMatching(/first: -e c$/)],
  });
});
