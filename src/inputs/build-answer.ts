// What Maven or Gradle is asked, once for each run, and what it answers. Paths are the host's.
import type { Build, ClassPathEntry } from '../build/request.js';
import type { TestRule } from '../core/test-rule.js';
import type { DebugFiles, DeviceTestSettings, Pair } from './module.js';
import type { InputOptions } from './options.js';

export interface BuildQuestion
  extends Build, Pick<InputOptions, 'variant' | 'mavenProfile' | 'buildSettings' | 'rebuild'> {
  /** From `topOf`. */
  top: string;
  /** What the user named in it. Each stands for its module and those below it. */
  folders: string[];
  /** The values of `--module`, which take the place of `folders`. */
  modules: string[];
  /** Whether an Android module is to be built with JaCoCo's probes. */
  wantsProbes: boolean;
}

export interface BuildTool {
  /** Folders with the same top are one build. */
  topOf(folder: string): string;
  ask(question: BuildQuestion): Promise<BuildAnswer>;
}

export interface BuildAnswer {
  root: string;
  /** Those that were asked for, in the build's order. One without tests may be among them. */
  modules: BuildModule[];
  /** The other modules that have tests. A reason completes "it leaves out a, b: ...". */
  leftOut: { id: string; reason: string }[];
  /** The `target` or `build` of every module. */
  buildFolders: string[];
  /** The build's scripts and sources, but nothing that it writes. */
  sources: string[];
  /** In the build's order. Empty unless plain javac makes all the classes. */
  compilations: Compilation[];
}

/** What the build would start one test JVM for: a Surefire execution, a Gradle test task, an Android variant. */
export interface BuildModule {
  /** Such as `core`, `core@safe` or `:libs:core`. It does not depend on what was asked for, and `--module` takes it. */
  id: string;
  folder: string;
  buildFolder: string;
  /** In the build's order. Each exists. */
  entries: ClassPathEntry[];
  /** Absent in an Android module, for a `main` or a benchmark, and under `--no-build-settings`. */
  tests?: TestSettings;
  deviceTests?: DeviceTestSettings;
  debugFiles?: DebugFiles;
  /** Settings that could change a verdict and have no counterpart here, by the build's names. Never a value. */
  unapplied: string[];
}

/** How the build would start the tests, as its settings stand at that moment. */
export interface TestSettings {
  /** The build has been told to skip them, so only tests that the user names run. */
  isSkipped: boolean;
  rule: TestRule;
  workingFolder: string;
  /** The build's own `java`. */
  java: string;
  /** All but the class path, in order. Its `-D` ones come before `properties`. */
  jvmArguments: string[];
  /** Set if the tests run as a named module. It has a part of the entries, and `jvmArguments` patches and opens it. */
  modulePath?: string[];
  /** The end of its class path, which a device does without. */
  hostOnlyJars?: string[];
  /** Of two with one name, the later wins. JUnit reads its configuration parameters from these too. */
  properties: Pair[];
  /** What the build sets, and not what it inherits. */
  environment: Pair[];
  /** By name, if the build sorts them. */
  classOrder?: 'ascending' | 'descending';
  /** How many JVMs run at once. */
  forks?: number;
  forksEachClass: boolean;
  retries: number;
  /** A test that passes only when retried fails the build. */
  failsOnFlaky?: boolean;
}

/** One run of javac by the build. */
export interface Compilation {
  sourceFolders: string[];
  output: string;
  classPath: string[];
  options: string[];
  /** Absent for the platform's. */
  encoding?: string;
  /** Annotation processors on the class path would run. */
  findsProcessors: boolean;
}

export function ruleFor(folders: string[], fields: Partial<TestRule>): TestRule {
  const patterns = { includes: [], excludes: [], filters: [], excludeFilters: [] };
  return { folders, ...patterns, tags: [], excludeTags: [], engines: [], excludeEngines: [], ...fields };
}
