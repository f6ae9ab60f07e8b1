// Checks the project's own workflows and the one that `artrun init` writes. None of this runs an emulator.
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { globSync } from 'tinyglobby';
import { beforeAll, describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { builtOnce, writeFiles } from '../../../scripts/support/toolchain.js';
import { initProject } from '../../../src/cli/init/init.js';
import { packageFile } from '../../../src/core/package-root.js';
import { scratch } from '../report/sample-run.js';

const LINTERS = ['actionlint=1.7.12', 'shellcheck'];
let bin;

beforeAll(async () => {
  const folder = await builtOnce(['conda', LINTERS], async (draft) => {
    await execa('micromamba', ['create', '-q', '-y', '-p', join(draft, 'env'), '-c', 'conda-forge', ...LINTERS]);
  });
  bin = join(folder, 'env', 'bin');
});

/** What actionlint finds, with shellcheck on the `run` steps. */
async function lint(input) {
  const args = ['-oneline', '-shellcheck', join(bin, 'shellcheck'), '-'];
  const { all, exitCode } = await execa(join(bin, 'actionlint'), args, { input, all: true, reject: false });
  return exitCode === 0 ? '' : `status ${exitCode}: ${all}`;
}

async function generated(from = 'git+https://example.com/artrun.git') {
  const folder = scratch();
  writeFiles(folder, { '.git/HEAD': '', 'pom.xml': '' });
  await initProject({ folder, from, force: false, ide: [] });
  return readFileSync(join(folder, '.github', 'workflows', 'artrun.yml'), 'utf8');
}

const stepsOf = (workflow) => Object.values(workflow.jobs).flatMap((job) => job.steps);
const own = globSync('*.yml', { cwd: packageFile('.github', 'workflows') });

describe.each([...own, 'the generated workflow'])('%s', (name) => {
  const text = async () =>
    own.includes(name) ? readFileSync(packageFile('.github', 'workflows', name), 'utf8') : generated();

  test('passes actionlint, and every job has a time limit', async () => {
    expect(await lint(await text())).toBe('');
    for (const job of Object.values(parse(await text()).jobs)) expect(job['timeout-minutes']).toBeGreaterThan(0);
  });

  test('uses only actions whose inputs actionlint knows from their action.yml', async () => {
    const workflow = parse(await text());
    // actionlint looks for a local action only beside a workflow's file, which has a test below.
    const uses = stepsOf(workflow).filter((step) => step.uses && step.uses !== './');
    for (const step of uses) step.with = { ...step.with, 'no-such-input': 1 };
    expect((await lint(stringify(workflow))).match(/"no-such-input" is not defined/g)).toHaveLength(uses.length);
  });
});

test('a job that boots an emulator first makes room for it', async () => {
  for (const text of [await generated(), readFileSync(packageFile('.github', 'workflows', 'examples.yml'), 'utf8')]) {
    const steps = stepsOf(parse(text));
    const boot = steps.findIndex((step) => step.uses?.includes('android-emulator-runner'));
    expect(
      steps
        .slice(0, boot)
        .map((step) => step.run)
        .join(),
    ).toMatch(/rm -rf \/usr\/share\/dotnet|action\/prepare-emulator/);
  }
});

/** Runs an emulator step's script as the action does, with only these stand-ins on the PATH. Returns their calls. */
async function runScript(workflowText, programs) {
  const { script } = stepsOf(parse(workflowText)).find((step) => step.with?.script).with;
  const folder = scratch();
  const calls = join(folder, 'calls');
  for (const [name, status] of Object.entries(programs)) {
    const [path] = writeFiles(folder, { [name]: `#!/bin/sh\necho "${name} $*" >> "$CALLS"\nexit ${status}\n` });
    chmodSync(path, 0o755);
  }
  const options = { env: { PATH: folder, CALLS: calls, RUNNER_TEMP: '/temp' }, extendEnv: false, reject: false };
  let exitCode = 0;
  for (const line of script
    .replace(/\$\{\{.*?\}\}/g, '1')
    .trim()
    .split('\n')) {
    if (exitCode === 0) ({ exitCode } = await execa('/bin/sh', ['-c', line], { ...options, cwd: folder }));
  }
  return { exitCode, calls: existsSync(calls) ? readFileSync(calls, 'utf8').trim().split('\n') : [] };
}

test.each([0, 1, 3])("the generated script ends the crash handler and keeps artrun's status %d", async (status) => {
  expect(await runScript(await generated(), { artrun: status, killall: 1 })).toEqual({
    exitCode: status,
    calls: ['artrun test --shard 1/2 --out /temp/run --wait-for-device 300', 'killall -q -KILL crashpad_handler'],
  });
});

test('the install step works from a git URL whose package has to be built', async () => {
  const repository = join(scratch(), 'repository');
  const manifest = {
    name: 'artrun',
    version: '0.0.0',
    bin: { artrun: 'built.js' },
    scripts: { prepare: 'make-it' },
    devDependencies: { maker: 'file:maker' },
  };
  writeFiles(repository, {
    'package.json': JSON.stringify(manifest),
    'maker/package.json': JSON.stringify({ name: 'maker', version: '0.0.0', bin: { 'make-it': 'make.js' } }),
    'maker/make.js': `#!/usr/bin/env node\nrequire('fs').writeFileSync('built.js', '#!/usr/bin/env node\\nconsole.log("built")')`,
  });
  const git = (...args) =>
    execa('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd: repository });
  await git('init');
  await git('add', '.');
  await git('commit', '-m', 'Add a package');

  const workflow = parse(await generated(`git+${pathToFileURL(repository).href}`));
  const installs = stepsOf(workflow).filter((step) => step.name === 'Install artrun');
  expect(installs).toEqual([installs[0], installs[0]]);
  const prefix = scratch();
  const env = {
    ...workflow.env,
    npm_config_prefix: prefix,
    npm_config_offline: 'true',
    TMPDIR: prefix,
    PATH: `${join(prefix, 'bin')}${delimiter}${process.env.PATH}`,
  };
  expect((await execa('bash', ['-ec', `${installs[0].run}artrun`], { cwd: scratch(), env })).stdout).toMatch(
    /\nbuilt$/,
  );
});

test('the scripts of the examples and of the Action pass shellcheck', async () => {
  const scripts = globSync(['run-examples', 'action/*'], { cwd: packageFile('.github'), absolute: true });
  const { stdout, exitCode } = await execa(join(bin, 'shellcheck'), scripts, { reject: false });
  expect([stdout, exitCode]).toEqual(['', 0]);
});

describe('action.yml', () => {
  const action = () => parse(readFileSync(packageFile('action.yml'), 'utf8'));

  /** actionlint reads only workflows, so the steps become those of one with the same inputs and outputs. */
  function asWorkflow({ inputs, outputs, runs }) {
    const each = (values, make) => Object.fromEntries(Object.entries(values).map(([name, it]) => [name, make(it)]));
    const job = { 'runs-on': 'ubuntu-24.04', outputs: each(outputs, ({ value }) => value), steps: runs.steps };
    return stringify({ on: { workflow_call: { inputs: each(inputs, () => ({ type: 'string' })) } }, jobs: { job } });
  }

  test('passes actionlint, which knows the inputs of each action that it uses', async () => {
    expect(await lint(asWorkflow(action()))).toBe('');
    const spoilt = action();
    const uses = spoilt.runs.steps.filter((step) => step.uses);
    for (const step of uses) step.with['no-such-input'] = 1;
    expect((await lint(asWorkflow(spoilt))).match(/"no-such-input" is not defined/g)).toHaveLength(uses.length);
  });

  test('has the inputs that ci.yml gives it', async () => {
    const words = ['-oneline', '-shellcheck=', join('.github', 'workflows', 'ci.yml')];
    const cwd = scratch();
    const workflow = readFileSync(packageFile(words[2]), 'utf8');
    const findings = async (text) => {
      writeFiles(cwd, { '.git/HEAD': '', 'action.yml': readFileSync(packageFile('action.yml')), [words[2]]: text });
      return (await execa(join(bin, 'actionlint'), words, { cwd, reject: false })).stdout;
    };
    expect(await findings(workflow)).toBe('');
    expect(await findings(workflow.replace('args:', 'no-such-input:'))).toContain('"no-such-input" is not defined');
  });

  test('puts no expression into a script', () => {
    const scripts = action().runs.steps.flatMap((step) => step.run ?? step.with.script ?? []);
    expect(scripts.join('\n')).not.toContain('${{');
  });
});
