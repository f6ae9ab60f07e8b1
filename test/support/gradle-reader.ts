// What one version of Gradle answers about its modules.
import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { expect, test, vi } from 'vitest';
import { readFiles } from '../../scripts/support/toolchain.js';
import { gradle } from '../../src/inputs/gradle/gradle.js';
import { GRADLE_MODULES } from '../fixtures/build/gradle-modules.js';
import { usePluginProject } from './gradle-plugin.js';

const SHELL = { SAME: 'same', LATE: 'same', PASSED_ON: 'passed', INHERITED: 'inherited' };

/** Asks about a folder, with `env` added to this process's variables meanwhile. */
export async function askGradle(folder: string, env: Record<string, string>, fields = {}) {
  const before = process.env;
  process.env = { ...before, ...env };
  const commands: string[] = [];
  try {
    const answer = await gradle.ask({
      ...{ top: gradle.topOf(folder), folders: [folder], modules: [], purpose: 'test', variant: 'debug' },
      ...{ wantsProbes: false, onProgress() {}, onCommand: (command) => commands.push(command) },
      minApi: 21, // Which gives no head start.
      ...fields,
    });
    return { ...answer, commands };
  } finally {
    process.env = before;
  }
}

export function testGradleReader(version: string) {
  const project = usePluginProject(GRADLE_MODULES, version);
  vi.setConfig({ testTimeout: 600_000 });
  const ask = (fields = {}, folder = '.') => askGradle(join(project.cwd, folder), { ...project.env, ...SHELL }, fields);
  const idsOf = (list) => list.map(({ id }) => id);
  const withCode = ({ modules }) => modules.filter(({ entries }) => entries.some(({ holdsTests }) => holdsTests));
  const definesOf = ({ tests }) => tests.jvmArguments.filter((word) => /^-D(?!user\.country)/.test(word)).sort();

  test('one call gives the modules with tests, as their tasks would start, and the same from the cache', async () => {
    const answer = await ask();
    expect(answer.commands).toHaveLength(1);
    expect(idsOf(withCode(answer))).toEqual([':late', ':named', ':off', ':libs:core']);
    expect(idsOf(answer.leftOut)).toEqual([':libs:core:slowTest']);
    const [late, named, off, core] = withCode(answer);
    const language = expect.stringMatching(/^-Duser.language=\w+$/);

    expect(definesOf(late)).toEqual(['-Dlate=second', '-Dlistener=ran', language]);
    expect(Object.fromEntries(late.tests.environment)).toEqual({ SAME: 'same', LATE: 'same', PASSED_ON: 'passed' });
    expect(late.tests.jvmArguments.filter((word) => !word.startsWith('-D'))).toEqual(['-ea']);
    expect(late).toMatchObject({ unapplied: [], tests: { isSkipped: false, forksEachClass: false } });
    expect(late.entries.map(({ path }) => basename(path))).toContain('idle.jar');
    expect(existsSync(late.tests.java)).toBe(true);

    expect(definesOf(core)).toEqual(['-Dprovided=yes', language, '-Duser.timezone=Asia/Tokyo']);
    expect(core.tests.environment).toEqual([['SAME', 'same']]);
    expect(core.tests.jvmArguments).not.toContain('-ea');
    expect(core.tests.modulePath).toBeUndefined();

    expect(named.tests.modulePath.map((path) => basename(path))).toEqual(['test', 'junit-4.13.2.jar']);
    expect(off).toMatchObject({
      unapplied: ['listeners', 'retry.filter'],
      tests: { isSkipped: true, retries: 2, failsOnFlaky: true },
    });

    const configurations = readFileSync(join(project.cwd, 'configured'), 'utf8');
    expect((await ask()).modules).toEqual(answer.modules);
    expect(readFileSync(join(project.cwd, 'configured'), 'utf8')).toBe(configurations);
  });

  test.for([
    ['libs', {}, [':libs:core']],
    [':libs:core', {}, [':libs:core']],
    ['elsewhere', {}, [':libs:core']],
    ['.', { modules: ['late', ':libs:core:slowTest', ':late:test'] }, [':late', ':libs:core:slowTest']],
    ['.', { purpose: 'bench' }, [':libs:core']],
    ['.', { purpose: 'main' }, [':libs:idle']],
  ])('%s with %j stands for %j', async ([folder, fields, ids]) => {
    expect(idsOf(withCode(await ask(fields, folder)))).toEqual(ids);
  });

  test('the modules that are left out are named, and those that the build lacks are refused', async () => {
    const { leftOut, compilations } = await ask({}, 'named');
    expect(idsOf(leftOut).sort()).toEqual([':late', ':libs:core', ':libs:core:slowTest', ':off']);
    expect(compilations.map(({ output }) => relative(project.cwd, output))).toEqual([
      join('named/build/classes/java/test'),
    ]);
    await expect(ask({}, 'extras')).rejects.toThrow(/has no module in .*extras$/);
    await expect(ask({ modules: [':late:jar'] })).rejects.toThrow(/has no module :late:jar$/);
  });

  test('only --rebuild compiles what has not changed', async () => {
    const compiledAt = async (rebuild) => {
      await ask({ rebuild }, 'late');
      return statSync(join(project.cwd, 'late/build/classes/java/test/p/OneTest.class')).mtimeMs;
    };
    const first = await compiledAt(false);
    expect(await compiledAt(false)).toBe(first);
    expect(await compiledAt(true)).toBeGreaterThan(first);
  });

  test("the build's own task still has to run afterwards, and keeps its reports once it has", async () => {
    const gradleTest = async () => (await project.gradle([':late:test', '--build-cache'], SHELL)).text;
    const build = join(project.cwd, 'late', 'build');
    rmSync(build, { recursive: true, force: true });
    await askGradle(join(project.cwd, 'late'), {
      ...{ ...project.env, ...SHELL },
      GRADLE_OPTS: `${project.env.GRADLE_OPTS} -Dorg.gradle.caching=true`,
    });
    expect(await gradleTest()).toMatch(/^> Task :late:test$[^]*BUILD SUCCESSFUL/m);

    const reports = () => ['test-results', 'reports', 'jacoco'].map((name) => readFiles(join(build, name)));
    const before = reports();
    await ask({}, 'late');
    expect(reports()).toEqual(before);
    expect(await gradleTest()).toContain(':late:test UP-TO-DATE');
  });
}
