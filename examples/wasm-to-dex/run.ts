// usage: npm run example:wasm -- [--spec DIR] [ARTRUN_FLAG...]
//        npm run example:wasm -- bench [ARTRUN_FLAG...] [-- JMH_OPTION...]
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { hideBin, Parser } from 'yargs/helpers';
import { ExitStatus, UserError } from '../../src/core/errors.js';
import type { Counts } from './generator/generate.js';
import { prepareWasmBenchmarks, prepareWasmExample } from './prepare.js';

const ARTRUN = fileURLToPath(new URL('../../dist/artrun.cjs', import.meta.url));
const SELECTION = /^--(suite|class|filter|last-failed)(=|$)/;

// npm runs scripts in the package's folder; paths on the command line are relative to the user's.
const cwd = process.env.INIT_CWD ?? process.cwd();

async function main(words: string[]): Promise<number> {
  if (!existsSync(ARTRUN)) throw new UserError('artrun is not built', 'Run npm run build.');
  if (words[0] === 'bench') return artrun(['bench', ...(await prepareWasmBenchmarks()), ...words.slice(1)]);
  return test(words);
}

async function test(words: string[]): Promise<number> {
  const { spec, _: rest } = Parser(words, {
    string: ['spec'],
    configuration: {
      'unknown-options-as-args': true,
      'parse-positional-numbers': false,
      'duplicate-arguments-array': false,
    },
  });
  const flags = rest.map(String);
  const specFolder = typeof spec === 'string' ? resolve(cwd, spec) : undefined;
  const { inputs, specArguments, counts } = await prepareWasmExample({ specFolder });
  if (flags.some((flag) => SELECTION.test(flag))) return artrun(['test', ...inputs, ...flags]);

  console.error('Compiling 5,000 functions in a heap of 64 MB');
  const first = await artrun(['test', ...inputs, '--class', 'ManyFunctionsTest', ...flags, '--heap', '64m']);
  if (first > ExitStatus.failed) return first;
  console.error(describe(counts));
  const others = ['CProgramTest', 'JavaProgramTest', 'EdgeCasesTest'].flatMap((name) => ['--class', name]);
  return (await artrun([...specArguments, ...others, ...flags])) || first;
}

async function artrun(args: string[]): Promise<number> {
  const { exitCode } = await execa(process.execPath, [ARTRUN, ...args], { cwd, stdio: 'inherit', reject: false });
  return exitCode ?? ExitStatus.interrupted;
}

function describe(counts: Counts): string {
  const row = (label: string, { assertions, otherCommands }: Omit<Counts, 'disabled'>): string =>
    `${String(assertions).padStart(10)}${String(otherCommands).padStart(16)}  ${label}`;
  const disabled = counts.disabled.map((group) => row(`disabled: ${group.reason}`, group));
  return ['\nassertions  other commands', row('to run in SpecV1', counts), ...disabled, ''].join('\n');
}

try {
  process.exitCode = await main(hideBin(process.argv));
} catch (error) {
  if (!(error instanceof UserError)) throw error;
  console.error(`error: ${error.message}\n  ${error.hint}`);
  process.exitCode = error.status;
}
