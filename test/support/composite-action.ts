// Runs the steps of action.yml as GitHub's runner would, as far as that file needs. Other actions are the caller's to play.
import { readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { parse } from 'yaml';
import { packageFile } from '../../src/core/package-root.js';
import { project } from './cli.js';

type Texts = Record<string, string>;
/** Gets the step's `with` and its environment. Returns its outputs, and throws to fail. */
type Player = (inputs: Texts, env: Texts) => Promise<Texts | void> | Texts | void;

interface Job {
  workspace: string;
  /** By name, without the version. */
  actions: Record<string, Player>;
  env?: Texts;
  actionPath?: string;
}

/** Knows names, texts, `always()`, `==`, `!=` and `&&`, and refuses the rest. */
function evaluate(expression: string, context) {
  const valueOf = (term: string) => {
    if (term === 'always()') return true;
    if (/^'[^']*'$/.test(term)) return term.slice(1, -1);
    if (!/^(inputs|steps|github|strategy)(\.[\w-]+)+$/.test(term)) throw new Error(`cannot evaluate ${term}`);
    return term.split('.').reduce((owner, key) => owner?.[key], context) ?? '';
  };
  const values = expression.split('&&').map((part) => {
    const [left, operator, right] = part.trim().split(/ ([=!]=) /);
    return operator === undefined ? valueOf(left) : (valueOf(left) === valueOf(right)) === (operator === '==');
  });
  return values.reduce((all, value) => all && value);
}

export async function runAction(given: Texts, { workspace, actions, env = {}, actionPath = packageFile() }: Job) {
  const action = parse(readFileSync(join(actionPath, 'action.yml'), 'utf8'));
  const context = { github: { job: 'test', sha: 'c0ffee' }, strategy: { 'job-index': '0' }, inputs: {}, steps: {} };
  const fill = (text) => String(text).replace(/\$\{\{(.*?)\}\}/g, (_, expression) => evaluate(expression, context));
  const fillAll = (values = {}, pick = (value) => value): Texts =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, fill(pick(value))]));
  context.inputs = { ...fillAll(action.inputs, (input) => input.default), ...given };

  const temp = project({ output: '', path: '', summary: '' });
  const [GITHUB_OUTPUT, GITHUB_PATH, GITHUB_STEP_SUMMARY] = ['output', 'path', 'summary'].map((name) =>
    join(temp, name),
  );
  const linesOf = (file) => readFileSync(file, 'utf8').split('\n').filter(Boolean);
  const variables = (): Texts => ({
    ...{ GITHUB_ACTIONS: 'true', GITHUB_ACTION_PATH: actionPath, GITHUB_WORKSPACE: workspace, RUNNER_TEMP: temp },
    ...{
      GITHUB_OUTPUT,
      GITHUB_PATH,
      GITHUB_STEP_SUMMARY,
      RUNNER_ENVIRONMENT: 'self-hosted',
      ANDROID_SERIAL: '',
      ...env,
    },
    PATH: [...linesOf(GITHUB_PATH), env.PATH ?? process.env.PATH].join(delimiter),
  });

  let [hasFailed, log] = [false, ''];
  const runScript = async (script: string, stepEnv: Texts) => {
    writeFileSync(GITHUB_OUTPUT, '');
    const options = { cwd: workspace, env: stepEnv, all: true, reject: false, timeout: 500_000 };
    const { all, failed } = await execa(
      '/bin/bash',
      ['--noprofile', '--norc', '-eo', 'pipefail', '-c', script],
      options,
    );
    log += `${all}\n`;
    return { failed, outputs: Object.fromEntries(linesOf(GITHUB_OUTPUT).map((line) => line.split(/=(.*)/, 2))) };
  };
  const play = async (step, stepEnv: Texts) => {
    const player = actions[step.uses.replace(/@.*/, '')];
    if (player === undefined) throw new Error(`${step.uses} was not expected to run`);
    try {
      return { failed: false, outputs: await player(fillAll(step.with), stepEnv) };
    } catch (error) {
      log += `${error}\n`;
      return { failed: true, outputs: {} };
    }
  };

  for (const step of action.runs.steps) {
    if ((hasFailed && !step.if?.includes('always()')) || (step.if && !evaluate(step.if, context))) continue;
    const stepEnv = { ...variables(), ...fillAll(step.env) };
    const { failed, outputs } = await (step.uses ? play(step, stepEnv) : runScript(fill(step.run), stepEnv));
    context.steps[step.id] = { outputs, outcome: failed ? 'failure' : 'success' };
    hasFailed ||= failed;
  }
  return {
    hasFailed,
    log,
    outputs: fillAll(action.outputs, (output) => output.value),
    summary: readFileSync(GITHUB_STEP_SUMMARY, 'utf8'),
    /** What the job's later steps get. */
    laterEnv: variables(),
  };
}
