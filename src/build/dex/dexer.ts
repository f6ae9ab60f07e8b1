// Turns jars into archives that ART can load, each cached on its own.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ApiLevel } from '../../core/api-levels.js';
import { cachedFolder, hasCachedFolder } from '../../core/cache.js';
import type { CodeArchive } from '../../core/code-archive.js';
import { UserError } from '../../core/errors.js';
import { hashFile, hashValue } from '../../core/hash.js';
import { hostCommand } from '../../core/shell-quote.js';
import { count } from '../../core/words.js';
import { isFile, withScratchFolder } from '../files.js';
import { isUsers, readJar, type Jar } from '../jar.js';
import type { D8 } from '../tools/d8.js';
import { findJdk, javaEnvironment } from '../tools/jdk.js';
import type { Build } from '../request.js';
import { runTool } from '../tools/run-tool.js';
import { findSdk } from '../tools/sdk.js';
import { isOwn } from '../shims/survey.js';
import { writeZip, type ZipEntries } from '../zip-writer.js';

/** Raise it when the archive of the same jar would differ. */
const REVISION = 2;

interface Job {
  jar: Jar;
  /** What d8 must see beside it. */
  context: Jar[];
  key: string;
}

export class Dexer {
  readonly #build: Build;
  readonly #d8: D8;
  readonly #androidJar = findSdk().androidJar;
  readonly #toolKey: string;
  /** Those that shape the code. */
  readonly #flags: string[];

  constructor(build: Build, d8: D8, { assertions } = { assertions: true }) {
    this.#build = build;
    this.#d8 = d8;
    // A benchmark measures what an app would ship. Debug DEX keeps every local alive, and JMH runs without assertions.
    this.#flags =
      build.purpose === 'bench'
        ? ['--release', '--force-disable-assertions']
        : ['--debug', `--force-${assertions ? 'enable' : 'disable'}-assertions`];
    this.#toolKey = hashValue([REVISION, d8.identity, this.#androidJar && hashFile(this.#androidJar)]);
  }

  /** A jar that holds nothing has none. */
  async archivesOf(jars: Jar[], classPath: Jar[]): Promise<Map<Jar, CodeArchive | undefined>> {
    const jobs = jars.map((jar) => this.#jobFor(jar, classPath));
    const due = jobs.filter(({ key }) => !hasCachedFolder('dex', key));
    const archives = new Map<Jar, CodeArchive | undefined>();
    for (const job of jobs) {
      this.#build.signal?.throwIfAborted();
      // A damaged entry is found only now.
      archives.set(job.jar, await this.#archiveOf(job, () => this.#announce(job, due.includes(job) ? due : [job])));
    }
    return archives;
  }

  #jobFor(jar: Jar, classPath: Jar[]): Job {
    const { minApi } = this.#build;
    // To move default methods out of interfaces, d8 must see every supertype. Otherwise a jar's DEX depends on it alone.
    // A library does not extend the user's classes, so editing those never dexes it again.
    const isVisible = (other: Jar): boolean => other !== jar && (isUsers(jar) || !isUsers(other));
    const context = minApi < ApiLevel.defaultMethods ? classPath.filter(isVisible) : [];
    const key = hashValue([this.#toolKey, this.#flags, minApi, jar.key, context.map((other) => other.key)]);
    return { jar, context, key };
  }

  #announce(job: Job, all: Job[]): void {
    const [first, ...others] = new Set(all.map(({ jar }) => jar.label));
    const message = `dexing ${first}${others.length > 0 ? ` and ${count(others.length, 'other input')}` : ''}`;
    this.#build.onProgress(message, all.length > 1 ? { index: all.indexOf(job) + 1, total: all.length } : undefined);
  }

  async #archiveOf({ jar, context, key }: Job, onDexing: () => void): Promise<CodeArchive | undefined> {
    const folder = await cachedFolder('dex', key, async (draft) => {
      const { classes, resources } = await readJar(jar);
      if (classes.size === 0 && [...resources.keys()].every((name) => name === 'META-INF/MANIFEST.MF')) return;
      if (classes.size > 0) onDexing();
      const dexFiles = classes.size > 0 ? await this.dex(classes, jar.label, context) : [];
      const archive = join(draft, 'archive.jar');
      await writeZip(archive, new Map([...dexFiles, ...resources]), { compress: true });
      writeFileSync(join(draft, 'facts.json'), JSON.stringify({ hash: hashFile(archive), hasCode: classes.size > 0 }));
    });
    const path = join(folder, 'archive.jar');
    if (!isFile(path)) return undefined;
    const facts = JSON.parse(readFileSync(join(folder, 'facts.json'), 'utf8')) as { hash: string; hasCode: boolean };
    return { path, hash: facts.hash, label: jar.label, holdsTests: jar.holdsTests && facts.hasCode, isOwn: isOwn(jar) };
  }

  dex(classes: ZipEntries, label: string, context: Jar[]): Promise<ZipEntries> {
    return withScratchFolder(async (folder) => {
      const input = join(folder, 'classes.jar');
      await writeZip(input, classes, { compress: false });
      const library = await this.#library();
      const argsFor = (output: string): string[] => {
        mkdirSync(output);
        const classPath = context.flatMap(({ path }) => ['--classpath', path]);
        const options = [...this.#flags, '--min-api', String(this.#build.minApi), ...library];
        return [...options, ...classPath, '--output', output, input];
      };
      let output = join(folder, 'resident');
      if (!(await this.#runResident(argsFor(output)))) {
        // d8 may end the JVM that it fails in, and its message with it. A process of its own has the last word.
        output = join(folder, 'script');
        await this.#runScript(argsFor(output), folder, label);
      }
      const names = readdirSync(output).filter((name) => name.endsWith('.dex'));
      return new Map(names.sort().map((name) => [name, readFileSync(join(output, name))]));
    });
  }

  /** Reading the JDK's classes costs a second each time, so they serve only where d8 must see supertypes. */
  async #library(): Promise<string[]> {
    if (this.#androidJar !== undefined) return ['--lib', this.#androidJar];
    return this.#build.minApi < ApiLevel.defaultMethods ? ['--lib', (await findJdk()).home] : [];
  }

  async #runResident(args: string[]): Promise<boolean> {
    const { command, jar } = this.#d8;
    if (jar === undefined) return false;
    this.#build.onCommand?.(hostCommand([...command, ...args]));
    return (await this.#build.compiler.run(await findJdk(), 'd8', [jar, this.#toolKey], [args], this.#build)).ok;
  }

  async #runScript(args: string[], folder: string, label: string): Promise<void> {
    const argumentFile = join(folder, 'arguments');
    writeFileSync(argumentFile, args.join('\n'));
    const env = javaEnvironment(await findJdk());
    const [program, ...words] = this.#d8.command;
    const { ok, output } = await runTool(this.#build, program, [...words, `@${argumentFile}`], { env });
    if (ok) return;
    // After its message, d8 prints the stack of its own failure.
    const message = output.replace(/\s*^(Compilation failed|Exception in thread "main")[^]*/m, '') || output;
    throw new UserError(`d8 could not turn ${label} into DEX:\n${message}`, hintFor(output));
  }
}

function hintFor(output: string): string | undefined {
  if (/Unsupported class file (major )?version/i.test(output)) {
    return "compile for an older Java (--release 17), or install the SDK's newest build-tools";
  }
  if (/cannot be represented in dex|characters in SimpleName/i.test(output)) {
    return "rename it: artrun escapes such names only in tests, since an app's build refuses them too";
  }
  return undefined;
}
