// Nothing is wrongly excused, lost or leaked around a run.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../scripts/support/toolchain.js';
import { artrun, project } from '../support/cli.js';
import { useDevice } from '../support/device.js';

const device = useDevice();
const testClass = (name, body = '') => ({
  [`src/${name}.java`]: `public class ${name} { @org.junit.Test public void t() throws Exception { ${body} } }`,
});
const run = (cwd, ...words) => artrun(['test', '-s', device.serial, '--src', 'src', ...words], { cwd });
const read = (cwd, name) => readFileSync(join(cwd, name), 'utf8');

test.each([
  ['--junit', 'src/A.java', 'src/A.java'],
  ['--html', 'artrun.known.json', 'artrun.known.json'],
  ['--coverage', 'js', 'js/lcov.info'],
  ['--coverage', 'target', 'target/jacoco.exec'],
  ['--out', 'mine', 'mine/artrun-coverage.zip'],
])('%s %s is refused, and leaves %s alone', async (flag, value, file) => {
  const cwd = project({
    ...testClass('A'),
    'artrun.known.json': '',
    'js/lcov.info': 'TN:\nSF:a.js\n',
    'target/jacoco.exec': "the build's own",
    'mine/artrun-coverage.zip': 'notes',
  });
  const before = read(cwd, file);
  const { exitCode, stderr } = await run(cwd, flag, value);
  expect([exitCode, read(cwd, file)]).toEqual([2, before]);
  expect(stderr).toContain(file);
});

test('a ratio is no minimum of coverage', async () => {
  const { exitCode, stderr } = await run(project(testClass('A')), '--coverage', 'c', '--coverage-min', 'branch=0.8');
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('write branch=80 or branch=0.8%')]);
});

test('a report fails on shards that differ or could not start, and keeps their logs', async () => {
  const cwd = project({
    ...testClass('A'),
    ...testClass('B'),
    'src/r.txt': 'r',
    data: 'd',
    's1/artrun-output/mine': 'm',
  });
  const shard = (index, ...words) =>
    run(cwd, '--shard', `${index}/2`, '--out', `s${index}`, '--push', 'data:data', ...words);
  const report = async (...words) => {
    const { exitCode, stdout, stderr } = await artrun(['report', 's1', 's2', ...words], { cwd });
    return [exitCode, stdout + stderr];
  };
  await shard(1);
  await shard(2);
  expect(await report('--junit', 's1/events.jsonl')).toEqual([2, expect.stringContaining('will not replace it')]);
  expect(await report()).toEqual([0, expect.stringContaining('2 passed')]);
  writeFiles(cwd, { 'src/r.txt': 'other', data: 'other' });
  await shard(2, '-Dfast=true');
  expect(await report()).toEqual([1, expect.stringContaining('differ in resources and files and settings')]);
  await shard(1, '-Dfast=true');
  expect((await report())[0]).toBe(0);
  await shard(1, '--no-such-flag');
  expect(await report()).toEqual([1, expect.stringContaining('s1 was cut short before its first test')]);
  expect(read(cwd, 's1/artrun-output/mine')).toBe('m');
});

test('--pull brings back only what the run wrote, and fails if it cannot', async () => {
  const write = (name) => `java.nio.file.Files.write(java.nio.file.Paths.get("g/${name}"), "new".getBytes());`;
  const cwd = project({ ...testClass('A', write('changed') + write('a\\nb')), 'g/changed': 'old', 'g/kept': 'old' });
  expect((await run(cwd, '--push', 'g:g', '--pull', 'g:back')).exitCode).toBe(0);
  expect([read(cwd, 'back/changed'), read(cwd, 'back/a\nb')]).toEqual(['new', 'new']);
  expect(existsSync(join(cwd, 'back/kept'))).toBe(false);
  const { exitCode, stdout, stderr } = await run(cwd, '--push', 'g:g', '--pull', 'g:g/kept/below');
  expect([exitCode, stdout + stderr]).toEqual([2, expect.stringContaining('--pull cannot copy')]);
});

test('values of properties and variables stay out of -v, the known failures and the sight of others', async () => {
  const cwd = project(testClass('A', 'throw new Error(System.getProperty("key") + " " + System.getenv("KEY"));'));
  const { stderr } = await run(cwd, '-v', '--update-known', "-Dkey=it's hush1", '--env', 'KEY=hush2', '-e', 'k=hush3');
  expect(stderr).toContain('-Dkey=<hidden>');
  expect(stderr + read(cwd, 'artrun.known.json')).not.toContain('hush');
  expect(statSync(join(cwd, '.artrun/history.json')).mode & 0o077).toBe(0);
  expect((await run(cwd, '-Dkey=other', '--env', 'KEY=secret')).exitCode).toBe(0);
});
