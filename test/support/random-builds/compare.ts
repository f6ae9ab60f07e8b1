// Holds artrun's tests, verdicts and status against those of a random project's own build.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import { globSync } from 'tinyglobby';
import { expect } from 'vitest';
import { writeFiles } from '../../../scripts/support/toolchain.js';
import { project, runTests } from '../cli.js';
import { FLAKY_MARKS, randomProject, sourcesOf } from './model.js';

/** `module Class#name verdict` for each test in a folder of JUnit XML, which is then removed. A later try counts. */
export function verdictsIn(folder, module) {
  const parser = new XMLParser({ ignoreAttributes: false, isArray: (name) => name === 'testcase' });
  const verdicts = new Map();
  for (const file of globSync('TEST-*.xml', { cwd: folder, absolute: true })) {
    for (const test of parser.parse(readFileSync(file, 'utf8')).testsuite.testcase ?? []) {
      const verdict = 'failure' in test || 'error' in test ? 'failed' : 'skipped' in test ? 'skipped' : 'passed';
      verdicts.set(`${module} ${test['@_classname']}#${test['@_name']}`, verdict);
    }
  }
  rmSync(folder, { recursive: true, force: true });
  return [...verdicts].map((entry) => entry.join(' '));
}

/** `tool` has `filesOf(model)`, and `test(folder, model)`, which runs the build and gives its verdicts. */
export async function expectSameAsBuild(tool, { seed, edits, serial, env = {} }) {
  const [cwd, model] = [project(), randomProject(seed)];
  for (let round = 0; round <= edits; round++) {
    if (round > 0) model.edit();
    const isNew = ([name, text]) => !existsSync(join(cwd, name)) || readFileSync(join(cwd, name), 'utf8') !== text;
    writeFiles(cwd, Object.fromEntries(Object.entries({ ...sourcesOf(model), ...tool.filesOf(model) }).filter(isNew)));
    // artrun goes first, so that it is the one to meet the edits.
    const run = await runTests(serial, [], { cwd, env, timeout: 500_000 });
    const expected = (await tool.test(cwd, model)).sort();
    for (const mark of globSync(FLAKY_MARKS, { cwd, absolute: true })) rmSync(mark);
    const verdicts = run.results.map(
      ({ module, className, name, verdict }) => `${module} ${className}#${name} ${verdict}`,
    );
    expect(expected.length).toBeGreaterThan(20);
    expect(verdicts.sort(), `seed ${seed}, after ${round} edits\n${run.text.slice(0, 2000)}`).toEqual(expected);
    expect(run.status).toBe(expected.some((line) => line.endsWith('failed')) ? 1 : 0);
    expect(run.events.filter(({ type }) => type === 'gate-failed')).toEqual([]);
  }
}
