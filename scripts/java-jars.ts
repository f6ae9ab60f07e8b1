// Builds the jars of src/java that are committed, so that artrun needs no JDK to run an APK, and no javac to ask Maven.
import { createHash } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { globSync } from 'tinyglobby';
import { packageFile } from '../src/core/package-root.js';
import { dex, jarOf, readFiles, zipFiles } from './support/toolchain.js';

const ROOT = packageFile('src', 'java');
/** By module, its jars and their classes. One for ART has DEX, and one for a JVM has class files. */
const JARS = {
  runner: [
    { name: 'artrun-runner.jar', prefix: 'dev/artrun/runner/', runsOn: ['ART', 'JVM'] },
    { name: 'artrun-probe.jar', prefix: 'dev/artrun/probe/', runsOn: ['ART'] },
    { name: 'api-guardian.jar', prefix: 'org/apiguardian/', runsOn: ['ART'] },
  ],
  bench: [{ name: 'artrun-bench.jar', prefix: '', runsOn: ['ART', 'JVM'] }],
  'maven-extension': [{ name: 'artrun-maven-extension.jar', prefix: '', runsOn: ['JVM'] }],
};
type Module = keyof typeof JARS;

export async function maven(...words: string[]): Promise<void> {
  await execa('mvn', ['-B', '-q', ...words], { cwd: ROOT, stdio: 'inherit' });
}

/** Covers a module's sources and its jars. */
function hashOf(module: Module): string {
  const paths = globSync(['src/**/*.java', '*.jar'], { cwd: join(ROOT, module), absolute: true }).sort();
  return `${paths.reduce((hash, path) => hash.update(readFileSync(path)), createHash('sha256')).digest('hex')}\n`;
}

export function staleModules(): Module[] {
  const modules = Object.keys(JARS) as Module[];
  return modules.filter((module) => readFileSync(join(ROOT, module, 'jars.sha256'), 'utf8') !== hashOf(module));
}

export async function rebuildStaleJars(): Promise<void> {
  for (const module of staleModules()) {
    const target = join(ROOT, 'target', module);
    rmSync(target, { recursive: true, force: true });
    await maven('-pl', module, 'compile');
    const compiled = Object.entries(readFiles(join(target, 'classes')));
    for (const { name, prefix, runsOn } of JARS[module]) {
      const classes = Object.fromEntries(compiled.filter(([path]) => path.startsWith(prefix)));
      const [code] = runsOn.includes('ART') ? await dex([await jarOf(classes)], 24) : [];
      const files = { ...(code && { 'classes.dex': code }), ...(runsOn.includes('JVM') && classes) };
      writeFileSync(join(ROOT, module, name), await zipFiles(files));
    }
    writeFileSync(join(ROOT, module, 'jars.sha256'), hashOf(module));
  }
}
