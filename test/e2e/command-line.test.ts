// Usage errors, help and completion.
import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { COMMANDS } from '../../src/cli/command-table.js';
import { flagName } from '../../src/cli/option-table.js';
import { flagsOf, nameOf } from '../../src/cli/flags.js';
import { parseCommandLine } from '../../src/cli/parse.js';
import { packageFile } from '../../src/core/package-root.js';
import { artrun, CLI } from '../support/cli.js';

test.each(['plain', '', '"quoted"', "'quoted'", '"', 'a=b', '007', '1e3', 'true', '-x', 'two\nlines', ' é '])(
  'the value %j arrives unchanged in every spelling',
  (value) => {
    const words = ['test', '--class', value, `--class=${value}`, '-D', value, '--', value];
    expect(parseCommandLine(words).argv).toEqual({
      class: [value, value],
      define: [value],
      pattern: [],
      '--': [value],
    });
  },
);

test("java's and ART's own spellings work", () => {
  const { argv } = parseCommandLine(['test', '-Da.b=c', '--vm-arg', '--debuggable', '-j2', '-v', '--no-replay']);
  expect(argv).toMatchObject({
    define: ['a.b=c'],
    'vm-arg': ['--debuggable'],
    jobs: '2',
    verbose: true,
    replay: false,
  });
});

test.each([
  [[], 'no command is given'],
  [['tset'], 'unknown command: tset\n  did you mean test?'],
  [['test', '--sutie', 'A'], 'unknown flag: --sutie\n  did you mean --suite?'],
  [['test', '--apk'], '--apk needs a value'],
  [['test', '--apk', '--suite', 'A'], '--apk needs a value'],
  [['test', 'a.apk'], 'unexpected argument: a.apk'],
  [['run', 'Hello.java', 'one'], "put the program's arguments after --"],
  [['test', '--no-apk'], 'unknown flag: --no-apk'],
  [['test', '--runner', 'fast'], '--runner'],
  [['test', '--fail-fast=maybe'], '--fail-fast'],
  [['build', '--src', '.'], '--output is missing'],
  [['report'], 'no folders are given'],
])('%j is wrong usage', async (words, message) => {
  const { exitCode, stdout, stderr } = await artrun(words);
  expect([exitCode, stdout, stderr]).toEqual([2, '', expect.stringContaining(message)]);
});

test.each(COMMANDS.map((command) => [nameOf(command), command]))(
  '%s --help has its flags and examples',
  async (name, command) => {
    const { exitCode, stdout } = await artrun([name, '--help']);
    expect([exitCode, stdout]).toEqual([0, expect.stringMatching(new RegExp(`Examples:\\s+artrun ${name}`))]);
    for (const flag of Object.keys(flagsOf(command))) expect(stdout).toContain(`--${flag}`);
    for (const [example] of command.examples) expect(parseCommandLine(example.split(' ')).command).toBe(command);
  },
);

test('the manual has every command, and every flag of the config', () => {
  const manual = readFileSync(packageFile('docs', 'commands.md'), 'utf8');
  const words = COMMANDS.flatMap((command) => [
    `artrun ${nameOf(command)}`,
    ...command.options.map((key) => `--${flagName(key)}`),
  ]);
  expect(words.filter((word) => !new RegExp(`${word}(?![\\w-])`).test(manual))).toEqual([]);
});

test("--version is the package's", async () => {
  expect((await artrun(['--version'])).stdout).toBe(JSON.parse(readFileSync(packageFile('package.json'))).version);
});

test.runIf(process.platform !== 'win32').each([
  ['do', ['doctor']],
  ['test --exc', ['--exclude', '--exclude-tag']],
  ['test --runner j', ['junit']],
])('bash completes "artrun %s"', async (line, expected) => {
  const script = `artrun() { "$NODE" "$CLI" "$@"; }; eval "$(artrun completion)"
    COMP_WORDS=(artrun ${line}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1))
    _artrun_yargs_completions; printf '%s\\n' "\${COMPREPLY[@]}"`;
  const env = { NODE: process.execPath, CLI, SHELL: '/bin/bash' };
  expect((await execa('bash', ['-c', script], { env, lines: true })).stdout).toEqual(expected);
});

test('a command that never ends does not pass', async () => {
  const stuck = 'data:text/javascript,process.stdout.write=()=>true';
  const { exitCode, stderr } = await artrun(['--version'], { env: { NODE_OPTIONS: `--import=${stuck}` } });
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('stopped before its command ended')]);
});
