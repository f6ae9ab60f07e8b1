// Runs the classes of src/java/tools/coverage, and so JaCoCo, in the resident JVM.
import { delimiter } from 'node:path';
import { firstFew } from '../../core/collections.js';
import { UserError } from '../../core/errors.js';
import { hashValue } from '../../core/hash.js';
import type { Jar } from '../../build/jar.js';
import type { JavaRequest } from '../../build/request.js';
import { findJdk } from '../../build/tools/jdk.js';
import type { Row } from '../../build/tools/tool-server.js';
import { compileOwnJava, keyOfOwnJava } from '../../build/compile/own-java.js';
import { fetchJars } from '../../build/shims/rewrite.js';

export const JACOCO_VERSION = '0.8.16';

/** Stands for the code that instruments. */
export function jacocoKey(): string {
  return hashValue([JACOCO_VERSION, keyOfOwnJava('tools/coverage')]);
}

/** What instrumented classes call on the device. */
export function jacocoAgent(request: JavaRequest): Promise<Jar[]> {
  return fetchJars(request, `org.jacoco:org.jacoco.agent:${JACOCO_VERSION}:runtime`);
}

/** The class path of the tools. It throws if a JDK or Maven is missing. */
export async function jacocoTools(request: JavaRequest): Promise<string> {
  const libraries = await fetchJars(request, `org.jacoco:org.jacoco.report:${JACOCO_VERSION}`);
  const own = await compileOwnJava(request, 'tools/coverage', "artrun's coverage tools", libraries);
  return [own, ...libraries].map(({ path }) => path).join(delimiter);
}

export async function runJacoco(request: JavaRequest, tool: 'Instrument' | 'Report', rows: Row[]): Promise<Buffer[][]> {
  const details = [await jacocoTools(request), tool];
  const reply = await request.compiler.run(await findJdk(), 'class', details, rows, request);
  if (!reply.ok) throw new UserError(`JaCoCo failed: ${reply.output.split('\n', 1)[0]}`);
  const refused = reply.rows.filter(([kind]) => String(kind) === 'refused');
  if (refused.length === 0) return reply.rows;
  const lines = refused.map(([, path, reason]) => `${dottedName(String(path))}: ${String(reason)}`);
  throw new UserError(
    `JaCoCo cannot ${tool === 'Instrument' ? 'instrument' : 'read'} these classes:\n${firstLines(lines)}`,
    'leave them out with --coverage-exclude',
  );
}

export function dottedName(classPath: string): string {
  return classPath.replace(/\.class$/, '').replaceAll('/', '.');
}

export function firstLines(lines: string[]): string {
  return `  ${firstFew(lines).join('\n  ')}`;
}
