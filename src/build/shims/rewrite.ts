// Runs the classes of src/java/tools/transform in the resident JVM.
import { basename, delimiter } from 'node:path';
import { cachedValue } from '../../core/cache.js';
import { UserError } from '../../core/errors.js';
import { hashValue } from '../../core/hash.js';
import { resolveDependencies } from '../class-path/maven-resolver.js';
import { cachedJar, jarAt, readJar, type Jar } from '../jar.js';
import type { JavaRequest, ToolRequest } from '../request.js';
import { findJdk } from '../tools/jdk.js';
import type { Row } from '../tools/tool-server.js';
import type { ZipEntries } from '../zip-writer.js';
import { compileOwnJava, keyOfOwnJava } from '../compile/own-java.js';
import type { Rule } from './rules.js';

const ASM = 'org.ow2.asm:asm-commons:9.9.1';

export async function fetchJars(build: ToolRequest, coordinate: string): Promise<Jar[]> {
  const paths = await resolveDependencies(build, [coordinate]);
  return paths.map((path) => jarAt(path, { label: basename(path), holdsTests: false }));
}

/** Stands for the code that transforms. */
export function transformerKey(): string {
  return hashValue([ASM, keyOfOwnJava('tools/transform')]);
}

export async function transformerClassPath(build: JavaRequest): Promise<string> {
  const asm = await fetchJars(build, ASM);
  const own = await compileOwnJava(build, 'tools/transform', "artrun's transforms", asm);
  return [own, ...asm].map(({ path }) => path).join(delimiter);
}

/** `task` completes "could not". */
export async function runTransformer(
  build: JavaRequest,
  className: string,
  rows: Row[],
  task: string,
): Promise<Buffer[][]> {
  const classPath = await transformerClassPath(build);
  const reply = await build.compiler.run(await findJdk(), 'class', [classPath, className], rows, build);
  if (reply.ok) return reply.rows;
  throw new UserError(
    `could not ${task}:\n${reply.output}`,
    'check that its class files are whole, and for Java 25 or older',
  );
}

/** Applies the rules to the classes that `selects` takes, and gives the labels of the redirects that found something. */
export async function rewriteJar(
  build: JavaRequest,
  jar: Jar,
  rules: Rule[],
  selects: (path: string, bytes: Buffer) => boolean,
): Promise<{ jar: Jar; applied: string[] }> {
  const rewrite = async (): Promise<{ entries: ZipEntries; applied: string[] }> => {
    build.onProgress(`adapting ${jar.label}`);
    const { classes, resources } = await readJar(jar);
    const selected = [...classes].filter(([path, bytes]) => selects(path, bytes));
    const request = [...rules, ...selected.map(([, bytes]) => ['class', bytes])];
    const [applied = [], ...made] = await runTransformer(build, 'Rewrite', request, `adapt ${jar.label} to ART`);
    for (const [path] of selected) classes.delete(path);
    for (const [path, bytes] of made) if (bytes !== undefined) classes.set(String(path), bytes);
    return { entries: new Map([...classes, ...resources]), applied: applied.map(String) };
  };
  const key = hashValue([transformerKey(), jar.key, rules]);
  let result: ReturnType<typeof rewrite> | undefined;
  const applied = await cachedValue('rewrites', key, async () => (await (result ??= rewrite())).applied);
  return { jar: await cachedJar(key, jar, async () => (await (result ??= rewrite())).entries), applied };
}
