// Small projects on disk, and builds of them whose messages and commands are recorded.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { afterAll, afterEach, vi } from 'vitest';
import { readFiles, writeFiles } from '../../../scripts/support/toolchain.js';
import { findJdk } from '../../../src/build/tools/tools.js';
import { WarmCompiler } from '../../../src/build/tools/warm-compiler.js';
import { withDefaults } from '../../../src/cli/option-values.js';
import { hashValue } from '../../../src/core/hash.js';
import { packageFile } from '../../../src/core/package-root.js';
import { withZip } from '../../../src/core/zip.js';
import { ClassPath } from '../../../src/dex/class-path.js';
import { loadModules } from '../../../src/inputs/load-modules.js';
import { condaPackage, DEVELOPMENT_CACHE } from '../../support/conda.js';

export { condaPackage };

// JUnit's DEX is kept between test runs, but never across a change to the code that made it.
const code = hashValue([
  readFiles(packageFile('src', 'build')),
  readFiles(packageFile('src', 'java', 'tools', 'tool-server')),
]);
process.env.ARTRUN_CACHE_DIR = join(DEVELOPMENT_CACHE, 'build-tests', code);

const root = realpathSync(mkdtempSync(join(tmpdir(), 'artrun build é ')));
export const compiler = new WarmCompiler();

afterEach(() => void vi.unstubAllEnvs());
afterAll(async () => {
  await compiler.close();
  rmSync(root, { recursive: true, force: true });
});

export function project(files = {}) {
  const folder = mkdtempSync(join(root, 'project-'));
  writeFiles(folder, files);
  return folder;
}

/** The first module, with all of them in `modules`. */
export async function build({
  purpose = 'test',
  outputs = [],
  hooks = [{ compiler }],
  signal = undefined,
  onCommand = () => {},
  ...options
}) {
  const [messages, notices, commands] = [[], [], []];
  const emit = ({ type, message }) => (type === 'notice' ? notices : messages).push(message);
  const request = { purpose, outputs, hooks, signal, emit, trace: (command) => (commands.push(command), onCommand()) };
  const modules = await loadModules(withDefaults(options), request);
  const [{ archives, hostJvm }] = modules;
  const labels = [...new Set(archives.map(({ label }) => label))];
  return { ...modules[0], modules, jvmClassPath: hostJvm?.classPath, messages, notices, commands, labels };
}

export async function failureOf(fields) {
  const outcome = await build(fields).catch((error) => error);
  if (outcome.status !== 2) throw outcome instanceof Error ? outcome : new Error('the build succeeded');
  return outcome;
}

export async function classesIn(archives) {
  return (await ClassPath.open(archives)).classes.map(({ name }) => name).sort();
}

export function entriesOf(path) {
  return withZip(path, path, async (zip) => {
    const entries = new Map();
    for (const name of zip.names) entries.set(name, await zip.read(name));
    return entries;
  });
}

export async function runOnJvm({ jvmClassPath }, ...args) {
  const options = ['-XX:TieredStopAtLevel=1', '-cp', jvmClassPath.join(delimiter)];
  return (await execa((await findJdk()).java, [...options, ...args])).stdout;
}

/** conda-forge's Gradle, else the machine's own. */
export async function useGradle(skip) {
  const prefix = await condaPackage('gradle', '9.3.1');
  if (prefix !== undefined) putOnPath(join(prefix, 'bin'));
  else if (which.sync('gradle', { nothrow: true }) === null) skip('needs Gradle, or micromamba to install it');
}

export function putOnPath(folder) {
  vi.stubEnv('PATH', folder + delimiter + process.env.PATH);
}
