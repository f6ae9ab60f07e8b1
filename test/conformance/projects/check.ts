// Runs a library with `--compare-jvm`, and holds what artrun says against the library's own build.
import { join } from 'node:path';
import { execa } from 'execa';
import { packageFile } from '../../../src/core/package-root.js';
import { fullTestName, methodName } from '../../../src/core/test-id.js';
import type { JvmCompared, RunEvent, TestResult } from '../../../src/events/events.js';
import { groupBy } from '../../../src/core/collections.js';
import { LIMIT_SECONDS } from '../suites.js';
import { checkOut } from './checkout.js';
import type { Library } from './libraries.js';
import { byOwnBuild, toolsFor, type Case } from './own-build.js';

export interface Finding {
  byBuild: Case[];
  onArt: TestResult[];
  compared: JvmCompared;
  /** How many differences between ART and the JVM have a named cause. */
  explained: number;
  /** Where the tests or the JVM's verdicts that artrun reports are not the build's. */
  faults: string[];
}

export async function checkLibrary(library: Library, serial: string): Promise<Finding> {
  const project = await checkOut(library);
  const byBuild = await byOwnBuild(project, library);
  const words = [
    'test',
    '-s',
    serial,
    library.gradle ? '--gradle' : '--maven',
    '.',
    '--compare-jvm',
    '--reporter',
    'json',
  ];
  const { stdout, stderr } = await execa(process.execPath, [packageFile('dist', 'artrun.cjs'), ...words], {
    ...{ cwd: join(project, library.module ?? '.'), timeout: LIMIT_SECONDS * 1000, maxBuffer: 2 ** 30, reject: false },
    env: await toolsFor(library),
  });
  const events = stdout.split('\n').flatMap((line) => (line ? (JSON.parse(line) as RunEvent) : []));
  const compared = events.find((event) => event.type === 'jvm-compared');
  if (compared === undefined) throw new Error(`artrun did not get to the comparison:\n${stderr.slice(-3000)}`);
  const onArt = events.flatMap((event) => (event.type === 'test-finished' ? event.result : []));
  const named = compared.causes?.filter(({ kind }) => kind !== 'unknown') ?? [];
  const explained = named.reduce((sum, { differences }) => sum + differences.length, 0);
  return { byBuild, onArt, compared, explained, faults: mismatches(byBuild, onJvm(onArt, compared)) };
}

/** What artrun claims for the JVM: the verdicts on ART, but for the differences that it names. */
function onJvm(onArt: TestResult[], { differences }: JvmCompared): Case[] {
  const differing = new Set(differences.map(({ test }) => fullTestName(test)));
  const same = onArt.filter((result) => !differing.has(fullTestName(result)));
  return [...same, ...differences.flatMap(({ test, jvm }) => (jvm ? { ...test, verdict: jvm.verdict } : []))].map(
    ({ className, name, verdict }) => ({
      ...{ className, name: methodName(name).replace(/^[\w.$]+ > (?=test)/, '') },
      verdict: verdict === 'passed' || verdict === 'skipped' ? verdict : 'failed',
    }),
  );
}

/** By method, since the two tools number and decorate cases differently. */
function mismatches(byBuild: Case[], byArtrun: Case[]): string[] {
  const byMethod = (cases: Case[]): Map<string, string> => {
    const groups = groupBy(cases, ({ className, name }) => `${className}#${name.replace(/[[({].*/s, '').trim()}`);
    return new Map(
      [...groups].map(([method, all]) => [
        method,
        all
          .map(({ verdict }) => verdict)
          .sort()
          .join(),
      ]),
    );
  };
  // Surefire reports a disabled class as one case, and artrun each of its tests.
  const disabled = new Set(byBuild.filter(isDisabledClass).map(({ className }) => className));
  const isKept = ({ className, verdict }: Case): boolean => verdict !== 'skipped' || !disabled.has(className);
  const [built, claimed] = [byMethod(byBuild.filter(isKept)), byMethod(byArtrun.filter(isKept))];
  return [...new Set([...built.keys(), ...claimed.keys()])]
    .filter((method) => built.get(method) !== claimed.get(method))
    .map(
      (method) =>
        `${method}: ${built.get(method) ?? 'absent'} by its build, ${claimed.get(method) ?? 'absent'} by artrun`,
    );
}

function isDisabledClass({ className, name, verdict }: Case): boolean {
  return verdict === 'skipped' && (name === '' || name === className);
}
