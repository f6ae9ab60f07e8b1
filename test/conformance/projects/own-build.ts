// What a library's own build says of its tests.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { XMLParser } from 'fast-xml-parser';
import { globSync } from 'tinyglobby';
import { LIMIT_SECONDS } from '../suites.js';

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

export async function byOwnBuild(project: string, module: string | undefined): Promise<Case[]> {
  const reports = join(project, module ?? '.', 'target', 'surefire-reports');
  for (const left of [reports, join(project, module ?? '.', '.artrun')]) rmSync(left, { recursive: true, force: true });
  const words = ['-B', '-q', 'test', '-Dmaven.test.failure.ignore', ...(module ? ['-pl', module, '--also-make'] : [])];
  await execa('mvn', words, { cwd: project, timeout: LIMIT_SECONDS * 1000 });
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '',
    processEntities: false,
    isArray: (tag) => tag === 'testcase',
  });
  return globSync('TEST-*.xml', { cwd: reports, absolute: true })
    .flatMap((file) => (parser.parse(readFileSync(file, 'utf8')) as Report).testsuite.testcase ?? [])
    .map((each) => ({
      className: each.classname,
      name: each.name,
      verdict: 'failure' in each || 'error' in each ? 'failed' : 'skipped' in each ? 'skipped' : 'passed',
    }));
}
