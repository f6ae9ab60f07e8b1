// Builds APKs for the tests and the benchmark with mvn, javac and d8 alone, so that they do not rest on src/build.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { execa } from 'execa';
import { globSync } from 'tinyglobby';
import yazl from 'yazl';
import { D8_MAIN, FETCHED_D8 } from '../../src/build/tools/d8.js';
import { hashValue } from '../../src/core/hash.js';
import { sdkRoots } from '../../src/core/sdk-roots.js';
import { withZip } from '../../src/core/zip.js';

/** Contents by relative path. */
export type Files = Record<string, string | Buffer>;

export const JUNIT_5 = '5.14.1';
export const JUNIT_4 = 'junit:junit:4.13.2';
const KOTLIN = '2.2.21';
export const KOTLIN_STDLIB = `org.jetbrains.kotlin:kotlin-stdlib:${KOTLIN}`;

/** Central is named so that it is asked first. */
const REPOSITORIES = `<repositories>
  <repository><id>central</id><url>https://repo.maven.apache.org/maven2</url></repository>
  <repository><id>google</id><url>https://maven.google.com</url></repository></repositories>`;

/** AndroidX's POMs do not say which of their dependencies are AARs, so Maven cannot follow them. */
const LONE_AAR =
  '<type>aar</type><exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>';

/** Jupiter with the launcher, and any `more` of the Platform's modules, such as `suite-api` or `console`. */
export function junit5(version: string = JUNIT_5, ...more: string[]): string[] {
  const platform = ['launcher', ...more].map(
    (name) => `org.junit.platform:junit-platform-${name}:1${version.slice(1)}`,
  );
  return [`org.junit.jupiter:junit-jupiter:${version}`, ...platform];
}

/** A folder that `fill` makes once for each `key`, kept between test runs. */
export async function builtOnce(key: unknown, fill: (folder: string) => Promise<void> | void): Promise<string> {
  const folder = join(homedir(), '.cache', 'artrun-development', hashValue(key));
  if (existsSync(folder)) return folder;
  const draft = `${folder}.${process.pid}.${Math.random()}`;
  mkdirSync(draft, { recursive: true });
  try {
    await fill(draft);
    if (!existsSync(folder)) renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}

export function writeFiles(folder: string, files: Files): string[] {
  return Object.entries(files).map(([name, content]) => {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  });
}

export function readFiles(folder: string): Files {
  const names = globSync('**', { cwd: folder }).sort();
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name))]));
}

export async function zipFiles(files: Files): Promise<Buffer> {
  const zip = new yazl.ZipFile();
  const mtime = new Date(2000, 0, 1);
  for (const [name, content] of Object.entries(files)) {
    zip.addBuffer(Buffer.from(content), name, { mtime, forceDosTimestamp: true });
  }
  zip.end();
  return buffer(zip.outputStream);
}

/** The jars of these `G:A:V[:CLASSIFIER][@aar]` coordinates and, but for an AAR, of all that they depend on. */
export async function mavenJars(coordinates: string[]): Promise<string[]> {
  if (coordinates.length === 0) return [];
  const folder = await builtOnce(['maven', coordinates], async (draft) => {
    const dependencies = coordinates.map((coordinate) => {
      const tags = ['groupId', 'artifactId', 'version', 'classifier'];
      const [name = '', type] = coordinate.split('@');
      const parts = name.split(':').map((part, index) => `<${tags[index]}>${part}</${tags[index]}>`);
      return `<dependency>${parts.join('')}${type === 'aar' ? LONE_AAR : ''}</dependency>`;
    });
    writeFiles(draft, {
      'pom.xml': `<project><modelVersion>4.0.0</modelVersion><groupId>x</groupId><artifactId>x</artifactId>
        <version>1</version><dependencies>${dependencies.join('')}</dependencies>${REPOSITORIES}</project>`,
    });
    const goal = 'org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies';
    await execa('mvn', ['-B', '-q', goal, '-DoutputDirectory=jars'], { cwd: draft });
    for (const aar of globSync('jars/*.aar', { cwd: draft, absolute: true })) {
      await withZip(aar, aar, async (zip) => writeFileSync(`${aar}.jar`, await zip.read('classes.jar')));
    }
  });
  return globSync('jars/*.jar', { cwd: folder, absolute: true }).sort();
}

export function sdkFile(pattern: string): string {
  const [path] = sdkRoots().flatMap((cwd) => globSync(pattern, { cwd, absolute: true }).sort().reverse());
  if (path === undefined) throw new Error(`no Android SDK has ${pattern}: set ANDROID_HOME, or run npm run setup`);
  return path;
}

/** Compiles `.java` and `.kt` sources, and returns the folder of classes. */
export async function compile(sources: Files, classPath: string[]): Promise<string> {
  const folder = await builtOnce(['compile', sources, classPath], async (draft) => {
    // Relative paths, since a command on Windows has at most 32 KB.
    const [cwd, paths] = [join(draft, 'src'), Object.keys(sources)];
    writeFiles(cwd, sources);
    const classes = join(draft, 'classes');
    mkdirSync(classes);
    const common = ['-cp', [classes, ...classPath].join(delimiter), '-d', classes];
    if (paths.some((path) => path.endsWith('.kt'))) {
      const compiler = await mavenJars([`org.jetbrains.kotlin:kotlin-compiler:${KOTLIN}`]);
      const main = 'org.jetbrains.kotlin.cli.jvm.K2JVMCompiler';
      await execa('java', ['-cp', compiler.join(delimiter), main, '-no-stdlib', '-no-reflect', ...common, ...paths], {
        cwd,
      });
    }
    const java = paths.filter((path) => path.endsWith('.java'));
    const options = ['-J-XX:TieredStopAtLevel=1', '-g', '-encoding', 'UTF-8', '--release', '11', '-proc:none'];
    if (java.length > 0) await execa('javac', [...options, ...common, ...java], { cwd });
  });
  return join(folder, 'classes');
}

/** Runs the D8 that artrun fetches, whatever SDK the machine has. From API 24 on, it needs no `--lib`. */
export async function runD8(args: string[], cwd?: string): Promise<void> {
  const classPath = (await mavenJars([FETCHED_D8])).join(delimiter);
  await execa('java', ['-XX:TieredStopAtLevel=1', '-cp', classPath, D8_MAIN, ...args], { cwd });
}

/** The DEX files that d8 makes of these jars. */
export async function dex(jars: string[], minApi = 26): Promise<Buffer[]> {
  if (jars.length === 0) return [];
  const folder = await builtOnce(['dex', FETCHED_D8, jars, minApi], (draft) =>
    // Assertions are on, as in a debug APK.
    runD8(['--force-enable-assertions', '--min-api', String(minApi), '--output', draft, ...jars]),
  );
  const names = readdirSync(folder).sort((a, b) => a.length - b.length || a.localeCompare(b));
  return names.map((name) => readFileSync(join(folder, name)));
}

export async function jarOf(files: Files): Promise<string> {
  const folder = await builtOnce(['jar', files], async (draft) => {
    writeFileSync(join(draft, 'classes.jar'), await zipFiles(files));
  });
  return join(folder, 'classes.jar');
}

export interface ApkRecipe {
  /** Java and Kotlin. For Kotlin, put KOTLIN_STDLIB among the libraries. */
  sources: Files;
  /** Maven coordinates, packaged with their resources. */
  libraries?: string[];
  /** Coordinates to compile against but leave out. */
  compileOnly?: string[];
  /** Classes to compile but leave out, by a pattern for their file's path. */
  omit?: string;
  /** For the sources' own DEX. Names with spaces need 30. */
  minApi?: number;
  /** Further entries: resources, or `lib/<abi>/*.so`. */
  entries?: Files;
}

/** The path of an APK that holds the sources' classes in its first DEX files and the libraries' in further ones. */
export async function buildApk(recipe: ApkRecipe): Promise<string> {
  const folder = await builtOnce(['apk', FETCHED_D8, recipe], async (draft) => {
    const libraries = await mavenJars(recipe.libraries ?? []);
    const classes = await compile(recipe.sources, [...libraries, ...(await mavenJars(recipe.compileOnly ?? []))]);
    const kept = Object.entries(readFiles(classes)).filter(([name]) => !recipe.omit || !name.match(recipe.omit));
    const dexFiles = [
      ...(await dex([await jarOf(Object.fromEntries(kept))], recipe.minApi)),
      ...(await dex(libraries)),
    ];
    const code = dexFiles.map((content, index) => [`classes${index === 0 ? '' : index + 1}.dex`, content] as const);
    const files = { ...Object.fromEntries(code), ...(await resourcesOf(libraries)), ...recipe.entries };
    writeFileSync(join(draft, 'tests.apk'), await zipFiles(files));
  });
  return join(folder, 'tests.apk');
}

async function resourcesOf(jars: string[]): Promise<Files> {
  const resources = new Map<string, Buffer>();
  for (const jar of jars) {
    await withZip(jar, jar, async (zip) => {
      for (const name of zip.names.filter((entry) => !entry.endsWith('.class'))) {
        const earlier = resources.get(name);
        if (earlier === undefined) resources.set(name, await zip.read(name));
        else if (name.startsWith('META-INF/services/')) {
          resources.set(name, Buffer.concat([earlier, Buffer.from('\n'), await zip.read(name)]));
        }
      }
    });
  }
  return Object.fromEntries(resources);
}
