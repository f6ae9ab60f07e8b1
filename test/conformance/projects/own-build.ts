// What a library's own build says of its tests.
import { readFileSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { XMLParser } from 'fast-xml-parser';
import { globSync } from 'tinyglobby';
import { findJdk } from '../../../src/build/tools/jdk.js';
import { condaPackage } from '../../support/conda.js';
import { NO_GRADLE } from '../../support/gradle.js';
import { LIMIT_SECONDS } from '../suites.js';
import type { Library } from './libraries.js';

export interface Case {
  className: string;
  name: string;
  verdict: 'passed' | 'failed' | 'skipped';
}

interface Report {
  testsuite: {
    testcase?: { classname: string; name: string; failure?: unknown; error?: unknown; skipped?: unknown }[];
  };
}

/** The variables under which the library's build finds its tools. */
export async function toolsFor({ gradle }: Library): Promise<Record<string, string>> {
  if (gradle === undefined) return {};
  const [tool, jdk] = [await condaPackage('gradle', gradle.version), await condaPackage('openjdk', gradle.jdk)];
  if (tool === undefined || jdk === undefined) throw new Error(NO_GRADLE);
  // The machine's own JDK knows the certificate of a mirror.
  const trusted = join((await findJdk()).home, 'lib', 'security', 'cacerts');
  return {
    PATH: join(tool, 'bin') + delimiter + process.env.PATH,
    JAVA_HOME: join(jdk, 'lib', 'jvm'),
    JAVA_TOOL_OPTIONS: `-Djavax.net.ssl.trustStore=${trusted}`,
    GRADLE_OPTS: '-Dorg.gradle.daemon=false',
  };
}

export async function byOwnBuild(project: string, library: Library): Promise<Case[]> {
  const { module, gradle } = library;
  const cwd = join(project, module ?? '.');
  const pattern = gradle ? '**/build/test-results/test/TEST-*.xml' : 'target/surefire-reports/TEST-*.xml';
  const reports = (): string[] => globSync(pattern, { cwd, absolute: true });
  for (const left of [...reports(), join(cwd, '.artrun')]) rmSync(left, { recursive: true, force: true });
  const options = { cwd: project, env: await toolsFor(library), timeout: LIMIT_SECONDS * 1000 };
  const words = ['-B', '-q', 'test', '-Dmaven.test.failure.ignore', ...(module ? ['-pl', module, '--also-make'] : [])];
  // Gradle has no flag to ignore failed tests. A build that broke leaves no reports to match.
  if (gradle) await execa('gradle', ['--quiet', '--continue', 'test'], { ...options, reject: false });
  else await execa('mvn', words, options);
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '',
    processEntities: false,
    isArray: (tag) => tag === 'testcase',
  });
  return reports()
    .flatMap((file) => (parser.parse(readFileSync(file, 'utf8')) as Report).testsuite.testcase ?? [])
    .map((each) => ({
      className: each.classname,
      name: each.name,
      verdict: 'failure' in each || 'error' in each ? 'failed' : 'skipped' in each ? 'skipped' : 'passed',
    }));
}
