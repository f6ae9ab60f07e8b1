// What a released commit stored, printed and accepted keeps working. Never regenerate these fixtures.
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { XMLParser } from 'fast-xml-parser';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';
import { parseCommandLine } from '../../src/cli/parse.js';
import { packageFile } from '../../src/core/package-root.js';
import { releasedFaultsApk } from '../fixtures/released/faults-apk.js';
import { artrun, parseEvents, project, runTests } from '../support/cli.js';
import { useDevice } from '../support/device.js';

const RELEASED = packageFile('test', 'fixtures', 'released');
const VERSIONS = readdirSync(RELEASED).filter((name) => /^\d/.test(name));

const device = useDevice();

describe.each(VERSIONS)('of version %s', (version) => {
  const pathOf = (name) => join(RELEASED, version, name);
  const textOf = (name) => readFileSync(pathOf(name), 'utf8');
  const has = (name) => existsSync(pathOf(name));
  const linesOf = (name) => textOf(name).trim().split('\n');

  /** The user's folder as that version left it. */
  async function usersProject() {
    return project({
      'artrun.config.json': textOf('artrun.config.json'),
      '.artrun/history.json': textOf('history.json'),
      ...(has('artrun.known.json') && { 'artrun.known.json': textOf('artrun.known.json') }),
      'faults.apk': readFileSync(await releasedFaultsApk()),
    });
  }

  async function list(...words) {
    const { exitCode, stdout, stderr } = await artrun(['list', '--json', ...words], { cwd: await usersProject() });
    expect(exitCode, stderr).toBe(0);
    return JSON.parse(stdout);
  }

  test('the config gives the list that it gave', async () => {
    // Since then `spec` has learnt to take @Nested classes.
    const given = JSON.parse(textOf('list.json'));
    const classes = given.classes.map((each) =>
      each.reason === 'it has @Nested classes' ? { ...each, runner: 'spec', reason: expect.any(String) } : each,
    );
    expect(await list()).toMatchObject({ ...given, classes });
  });

  test('the history selects the tests that failed', async () => {
    const listed = (await list('--last-failed', '--no-replay')).classes;
    const names = listed.flatMap(({ className, tests }) => tests.map((name) => `${className}#${name}`));
    const { failed } = JSON.parse(textOf('history.json'));
    expect(names.sort()).toEqual(failed.map(({ className, name }) => `${className}#${name}`).sort());
  });

  test('a run folder gives all its results, and the JUnit XML that it gave', async () => {
    const cwd = project();
    cpSync(pathOf('run'), join(cwd, 'run'), { recursive: true });
    const words = ['report', 'run', '--reporter', 'json', '--junit', 'junit.xml', '--html', 'index.html'];
    const { exitCode, stdout } = await artrun(words, { cwd });
    const withoutFolder = (text) => text.replace(/"crashReport":"[^"]*?(\d+\.txt)"/g, '"crashReport":"$1"');
    const [saved, replayed] = [textOf('run/events.jsonl'), stdout].map((text) => parseEvents(withoutFolder(text)));
    expect(exitCode).toBe(1);
    for (const result of saved.results) expect(replayed.results).toContainEqual(expect.objectContaining(result));
    expect(replayed.events.at(-1)).toMatchObject(saved.events.at(-1));

    const parser = new XMLParser({ ignoreAttributes: false });
    const xml = parser.parse(readFileSync(join(cwd, 'junit.xml'), 'utf8').replaceAll('\\crashes\\', '/crashes/'));
    expect(xml).toMatchObject(parser.parse(textOf('junit.xml')));
    expect(readFileSync(join(cwd, 'index.html'), 'utf8')).toContain('a_crashes');
  });

  test.runIf(has('artrun.known.json'))('a known failure is still excused', async () => {
    const run = await runTests(device.serial, ['--class', 'MixedTest#fails'], { cwd: await usersProject() });
    const isListedLevel = run.events.some((event) => event.device?.apiLevel === 30);
    expect(run.verdicts).toEqual([`MixedTest#fails ${isListedLevel ? 'skipped' : 'failed'}`]);
  });

  test.runIf(has('shards'))('shards merge, with their coverage', async () => {
    const words = ['report', pathOf('shards'), '--coverage', 'coverage', '--reporter', 'json'];
    const { stdout, stderr } = await artrun(words);
    const saved = [1, 2].flatMap((shard) => parseEvents(textOf(`shards/${shard}/events.jsonl`)).results);
    const { events, results } = parseEvents(stdout);
    for (const result of saved) expect(results).toContainEqual(expect.objectContaining({ name: result.name }));
    expect(events.at(-1).stopped, stderr).toBeUndefined();
    expect(events.at(-1).coverage.total.lines[0]).toBeGreaterThan(0);
  });

  test('a saved crash report is read', async () => {
    const { stdout } = await artrun(['crash', pathOf('run/crashes/1.txt'), '--json']);
    expect(JSON.parse(stdout).crashes).toMatchObject([{ kind: 'native', signal: 'SIGSEGV' }]);
  });

  test.each(linesOf('flags.txt').map((line) => line.split(' ')))('`%s` takes all its flags', (command, ...flags) => {
    const isUnknown = (flag) => {
      try {
        parseCommandLine([command, flag, 'value']);
        return false;
      } catch (error) {
        return /^unknown (flag|command)/.test(error.message);
      }
    };
    // `--details` is ConsoleLauncher's, from an example in the help.
    expect([...flags.filter((flag) => flag !== '--details'), '--never-released'].filter(isUnknown)).toEqual([
      '--never-released',
    ]);
  });

  test.runIf(has('exports.json'))('the package has all its exports', async () => {
    const { paths, values, types } = JSON.parse(textOf('exports.json'));
    const { resolve } = createRequire(packageFile('package.json'));
    const [main] = paths.map((path) => resolve(path));
    const api = await import(pathToFileURL(main).href);
    expect(Object.keys(api)).toEqual(expect.arrayContaining(values));
    expect(api.ExitStatus).toMatchObject({ passed: 0, failed: 1, usage: 2, noDevice: 3, interrupted: 130 });

    const entry = packageFile('src', 'index.ts');
    const program = ts.createProgram([entry], { module: ts.ModuleKind.NodeNext, noLib: true, types: [] });
    const checker = program.getTypeChecker();
    const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)));
    expect(exported.map(({ name }) => name)).toEqual(expect.arrayContaining(types));
  });
});
