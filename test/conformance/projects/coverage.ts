// Holds `--maven . --coverage` against JaCoCo's Maven plugin on the JVM, over the tests whose verdicts agree.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { CLI } from '../../../scripts/support/script.js';
import { JACOCO_VERSION } from '../../../src/features/coverage/jacoco.js';
import { methodName } from '../../../src/core/test-id.js';
import type { RunEvent } from '../../../src/events/events.js';
import { differingLines, linesIn } from '../jacoco-xml.js';
import { LIMIT_SECONDS } from '../suites.js';
import { checkOut } from './checkout.js';
import type { Library } from './libraries.js';

const PLUGIN = `org.jacoco:jacoco-maven-plugin:${JACOCO_VERSION}`;

export interface CoverageFinding {
  tests: number;
  /** The test methods that were left out on both sides. */
  leftOut: string[];
  lines: number;
  differences: string[];
}

export async function compareCoverage(library: Library, serial: string): Promise<CoverageFinding> {
  const project = await checkOut(library);
  const cwd = join(project, library.module ?? '.');
  const limits = { timeout: LIMIT_SECONDS * 1000, maxBuffer: 2 ** 30 };
  const artrun = async (...words: string[]): Promise<RunEvent[]> => {
    const command = [CLI, 'test', '-s', serial, '--maven', '.', '--reporter', 'json', ...words];
    const { stdout, stderr, exitCode } = await execa(process.execPath, command, { cwd, ...limits, reject: false });
    if (exitCode !== 0 && exitCode !== 1) throw new Error(stderr.slice(-3000));
    return stdout.split('\n').map((line) => JSON.parse(line) as RunEvent);
  };
  const differing = (await artrun('--compare-jvm')).flatMap((it) => (it.type === 'jvm-compared' ? it.differences : []));
  const isOfClass = (name: string): boolean => ['initializationError', 'executionError'].includes(name);
  const leftOut = [
    ...new Set(
      differing.map(
        ({ test }) => `${test.className}#${isOfClass(test.name) ? '*' : methodName(test.name).replace(/^.* > /, '')}`,
      ),
    ),
  ];

  const excludes = leftOut.flatMap((test) => ['--exclude', test.replace('#', '.')]);
  const onArt = await artrun('--coverage', 'target/art-coverage', ...excludes);
  rmSync(join(cwd, 'target', 'jacoco.exec'), { force: true });
  rmSync(join(cwd, '.artrun'), { recursive: true });
  const surefires = ['Test*', '*Test', '*Tests', '*TestCase', ...leftOut.map((test) => `!${test}`)];
  const words = [
    ...['-B', '-q', `${PLUGIN}:prepare-agent`, 'test', `${PLUGIN}:report`],
    ...['-Dmaven.test.failure.ignore', `-Dcommons.jacoco.version=${JACOCO_VERSION}`],
    ...(leftOut.length > 0 ? [`-Dtest=${surefires.join(',')}`, '-Dsurefire.failIfNoSpecifiedTests=false'] : []),
    ...(library.module ? ['-pl', library.module, '--also-make'] : []),
  ];
  await execa('mvn', words, { cwd: project, ...limits });
  const onJvm = linesIn(join(cwd, 'target', 'site', 'jacoco', 'jacoco.xml'));
  return {
    tests: onArt.filter(({ type }) => type === 'test-finished').length,
    leftOut,
    lines: onJvm.size,
    differences: differingLines(linesIn(join(cwd, 'target', 'art-coverage', 'jacoco.xml')), onJvm),
  };
}
