// Runs a suite with JUnit alone: on the device through adb and dalvikvm64, or on the host's JVM.
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { execa } from 'execa';
import { findAdb } from '../../src/adb/program.js';
import type { PreparedSuite } from './prepare.js';
import { LIMIT_SECONDS } from './suites.js';
import type { Verdict } from './verdicts.js';

/** artrun's default. */
const HEAP = '-Xmx512m';
/** Tests written for Java 8 look inside these. */
const OPENED_PACKAGES = ['io', 'lang', 'lang.reflect', 'nio', 'time.chrono', 'util'];

export function plainOnDevice(suite: PreparedSuite, serial: string): Promise<Verdict[]> {
  const adb = (...words: string[]): ReturnType<typeof run> => run(findAdb(), ['-s', serial, ...words]);
  return inCopyOfProject(suite, async (folder) => {
    const remote = `/data/local/tmp/${basename(folder)}`;
    cpSync(suite.apk, join(folder, 'tests.apk'));
    try {
      await adb('push', folder, remote);
      const work = `${remote}/work`;
      const vm = `dalvikvm64 ${HEAP} -Djava.io.tmpdir=${work} -Duser.home=${work} -cp ${remote}/tests.apk`;
      return parse(await adb('shell', `cd ${work} && HOME=${work} exec ${vm} ${suite.mainClass} ../classes.txt`));
    } finally {
      await adb('shell', `chmod -R u+rwx ${remote}; rm -rf ${remote}`);
    }
  });
}

export function plainOnJvm(suite: PreparedSuite): Promise<Verdict[]> {
  return inCopyOfProject(suite, async (folder) => {
    const work = join(folder, 'work');
    // Tests that open a resource as a file cannot do so in a jar.
    const classPath = [join(work, 'src/test/resources'), ...suite.jvmClassPath].join(delimiter);
    const flags = [
      ...[HEAP, `-Djava.io.tmpdir=${work}`, `-Duser.home=${work}`, '-Dfile.encoding=UTF-8'],
      ...OPENED_PACKAGES.map((name) => `--add-opens=java.base/java.${name}=ALL-UNNAMED`),
    ];
    return parse(await run('java', [...flags, '-cp', classPath, suite.mainClass, '../classes.txt'], work));
  });
}

async function run(program: string, words: string[], cwd?: string): Promise<string> {
  return (await execa(program, words, { cwd, stdin: 'ignore', timeout: LIMIT_SECONDS * 1000 })).stdout;
}

async function inCopyOfProject<T>(suite: PreparedSuite, use: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'artrun-conformance-'));
  try {
    mkdirSync(join(folder, 'work'));
    cpSync(suite.project, join(folder, 'work'), { recursive: true });
    writeFileSync(join(folder, 'classes.txt'), suite.classes.join('\n'));
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function parse(output: string): Verdict[] {
  const lines = output.split('\n');
  if (lines.pop() !== 'done') throw new Error(`plain JUnit ended early, after: ${output.slice(-500)}`);
  return lines.map((line) => {
    const [verdict = '', className = '', method = '', cause = ''] = line.split('\t');
    return { className, method, verdict, cause };
  });
}
