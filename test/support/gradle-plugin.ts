// Gradle builds that `artrun init` has given the plugin, run from the command line or as an IDE does.
import { mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, beforeEach, vi } from 'vitest';
import { writeFiles, type Files } from '../../scripts/support/toolchain.js';
import { findJdk } from '../../src/build/tools/jdk.js';
import { packageFile } from '../../src/core/package-root.js';
import { artrun, CLI } from './cli.js';
import { condaPackage } from './conda.js';
import { NO_GRADLE } from './gradle.js';

const BUILD_MS = 600_000;
const OUTSIDE_ACTIONS = { GITHUB_ACTIONS: undefined, GITHUB_STEP_SUMMARY: undefined, ANDROID_SERIAL: undefined };

export async function gradleHome(version = '9.3.1') {
  const prefix = await condaPackage('gradle', version);
  return prefix && join(realpathSync(join(prefix, 'bin', 'gradle')), '..', '..');
}

/** `cancelAt` is a class, as `p.Name#`, whose start cancels the build. */
export async function runAsIde(home: string, words: string[], { cwd, env = {}, cancelAt = '' }) {
  const listener = packageFile('test', 'fixtures', 'gradle-plugin', 'Listener.java');
  const java = [
    '-XX:TieredStopAtLevel=1',
    ...(env.GRADLE_OPTS ? [env.GRADLE_OPTS] : []),
    '-cp',
    join(home, 'lib', '*'),
    listener,
    home,
    cwd,
    cancelAt,
    ...words,
  ];
  const options = { env: { ...OUTSIDE_ACTIONS, ...env }, reject: false, timeout: BUILD_MS };
  const { exitCode, stdout, stderr } = await execa((await findJdk()).java, java, options);
  const events = stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split(' ').map((field) => Buffer.from(field, 'base64').toString()));
  const ends = events.filter(([kind]) => !kind.startsWith('Std'));
  const shorten = (name) => name.replace(/^[^#]*\./, '');
  return {
    status: exitCode,
    text: stderr,
    /** `Class#name verdict`, sorted, and the same for the classes. */
    verdicts: ends.flatMap(([kind, name]) => (name.endsWith('#') ? [] : `${shorten(name)} ${kind}`)).sort(),
    classes: ends.flatMap(([kind, name]) => (/.#$/.test(name) ? `${shorten(name)} ${kind}` : [])).sort(),
    /** A test's `failed`, `StdOut` or `StdErr`. */
    textOf: (test, wanted) =>
      events.flatMap(([kind, name, text]) => (kind === wanted && shorten(name) === test ? text : [])).join(''),
  };
}

/** A project for the tests of one file or `describe`, with artrun on its PATH and Gradle daemons of its own. */
export function usePluginProject(files: Files, version?: string) {
  let [scratch, home] = ['', undefined as string | undefined];
  const project = {
    cwd: '',
    env: {} as Record<string, string>,
    async gradle(words: string[], env = {}) {
      const { exitCode, all } = await execa(join(home!, 'bin', 'gradle'), ['--console=plain', ...words], {
        ...{ cwd: project.cwd, env: { ...OUTSIDE_ACTIONS, ...project.env, ...env } },
        ...{ all: true, reject: false, timeout: BUILD_MS },
      });
      return { status: exitCode, text: all };
    },
    asIde: (words: string[], { env = {}, cancelAt = '' } = {}) =>
      runAsIde(home!, words, { cwd: project.cwd, env: { ...project.env, ...env }, cancelAt }),
  };
  beforeAll(async () => {
    home = await gradleHome(version);
    if (home === undefined) return;
    scratch = realpathSync(mkdtempSync(join(tmpdir(), 'artrun-test-')));
    project.cwd = join(scratch, "it's a project");
    project.env = { PATH: [scratch, join(home, 'bin'), process.env.PATH].join(delimiter) };
    symlinkSync(CLI, join(scratch, 'artrun'));
    const properties = [
      'org.gradle.configuration-cache=true',
      'org.gradle.unsafe.configuration-cache=true', // Its name before Gradle 8.1.
      'org.gradle.jvmargs=-Xmx1g -XX:TieredStopAtLevel=1 -XX:+UseSerialGC',
      'org.gradle.daemon.idletimeout=120000',
    ];
    writeFiles(project.cwd, { ...files, 'gradle.properties': properties.join('\n') });
    // With a registry of its own, --stop ends no other test's daemon.
    project.env.GRADLE_OPTS = `-Dorg.gradle.daemon.registry.base=${join(scratch, 'daemons')}`;
    const { exitCode, stderr } = await artrun(['init'], { cwd: project.cwd });
    if (exitCode !== 0) throw new Error(stderr);
  });
  beforeEach(({ skip }) => skip(home === undefined, NO_GRADLE));
  afterAll(async () => {
    if (home === undefined) return;
    await project.gradle(['--stop']);
    // A daemon that stops still writes to its registry.
    await vi.waitFor(() => rmSync(scratch, { recursive: true, force: true }), { timeout: 30_000 });
  });
  return project;
}
