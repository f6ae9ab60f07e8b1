// What a build is asked for, and what it gives back.
import type { CodeArchive } from '../core/code-archive.js';
import type { DebugFiles, EditedClasses } from './built-project.js';
import type { EditReach } from '../features/watch/edit-reach.js';
import type { DeviceTestSettings, TestSettings } from '../inputs/test-settings.js';
import type { BuildRecord } from './reuse/build-record.js';
import type { WarmCompiler } from './tools/warm-compiler.js';
import type { ZipEntries } from './zip-writer.js';

export interface CoverageRequest {
  /** Patterns of classes' names. */
  include: string[];
  exclude: string[];
}

export interface BuildRequest {
  /** Class folders, jars and AARs. A value may be a list, and may hold `dir/*`. */
  classpath: string[];
  /** Folders or single files. */
  src: string[];
  /** `group:artifact:version[:classifier][@type]`. */
  dependency: string[];
  gradle: string[];
  maven: string[];
  /** Not built, and not among the resulting archives. */
  apk: string[];
  variant: string;
  mavenProfile?: string[];
  /** False to leave Surefire's and Gradle's test settings unread. */
  buildSettings?: boolean;
  /** Runs Maven and Gradle even if nothing has changed. */
  rebuild?: boolean;
  junitVersion?: string;
  minApi: number;
  purpose: 'test' | 'console' | 'main' | 'bench';
  /** Has JaCoCo's probes put into the user's classes. */
  probes?: CoverageRequest;
  /** What the command itself writes, which is no input even if it lies in a folder of them. */
  outputs?: string[];
  /** A long step tells its one message again for each part that it begins. */
  onProgress(message: string, part?: { index: number; total: number }): void;
  /** What was added or swapped, whether or not the result came from the cache. */
  onNotice?(message: string): void;
  onCommand?(commandLine: string): void;
  signal?: AbortSignal;
  /** Kept by the caller between builds. Without it, the build starts and ends its own, if it needs one. */
  compiler?: WarmCompiler;
  /** Both are kept by a watch between builds. */
  editCompilers?: EditCompilation;
  editReach?: EditReach;
}

/** Enough to find, fetch and run a tool. */
export type ToolRequest = Pick<BuildRequest, 'onProgress' | 'onCommand' | 'signal'>;

export interface BuiltInputs {
  /** In class path order, the user's code first. Some may hold resources only, and several may share a label. */
  archives: CodeArchive[];
  /** The same code as class files; undefined if an input exists only as DEX, or an edit only in memory. */
  jvmClassPath: string[] | undefined;
  /** The classes that got probes, as they were before. */
  instrumented?: ZipEntries;
  /** The archives that came as DEX. */
  prebuilt: string[];
  /** Files and folders whose change calls for a rebuild; never what the build itself writes. */
  watchPaths: string[];
  /** How the Maven and Gradle projects among the inputs run their tests. */
  tests: TestSettings[];
  /** The same for the Android modules. */
  deviceTests: DeviceTestSettings[];
  debugFiles: DebugFiles[];
}

/** Enough to compile and run Java in the resident JVM. */
export type JavaRequest = ToolRequest & { compiler: WarmCompiler };

export type Build = BuildRequest & { compiler: WarmCompiler };

/** Compiles a watch's edits of Maven and Gradle projects without their builds. `key` stands for the project. */
export interface EditCompilation {
  of(
    key: string,
    record: BuildRecord,
  ): { compile(build: Build, changed: string[]): Promise<EditedClasses | undefined> };
  forget(key: string): void;
  prepare(build: Build): void;
}
