import type { ModuleFiles } from '../core/project-files.js';
import type { TestRule } from '../core/test-rule.js';
import type { InspectedArchive } from '../dex/archive.js';
import type { ModuleOptions } from './options.js';

/**
 * What a build would start one test JVM for: a Surefire execution, a Gradle test task, an Android variant. Nothing is
 * merged between modules. Inputs that no build gave join each of a build's modules, or else form one.
 */
export interface Module<Options extends ModuleOptions = ModuleOptions> {
  /** Absent where the project has only this one. */
  id?: string;
  /** In class path order. */
  archives: InspectedArchive[];
  /** The paths of those that came as DEX. */
  prebuilt: string[];
  /** The command's, with the build's settings wherever the user has set none. */
  options: Options;
  rule?: TestRule;
  classOrder?: 'ascending' | 'descending';
  files?: ModuleFiles;
  deviceTests?: DeviceTestSettings;
  /** Absent if some of the code exists only as DEX. */
  hostJvm?: HostJvm;
  /** The names of the build's settings that could change a verdict, and that ART is not given. */
  unapplied: string[];
  /** Files and folders that it is built from; never what the build writes. */
  sources: string[];
}

/** There is always a first. */
export type Modules<Options extends ModuleOptions> = [Module<Options>, ...Module<Options>[]];

export interface HostJvm {
  classPath: string[];
  /** How the build would start it, if there is one. */
  ofBuild?: { java: string; arguments: string[]; environment: Pair[]; workingFolder: string };
}

export type Pair = [name: string, value: string];

/** What `connectedCheck` takes from an Android module's build, besides its APKs. */
export interface DeviceTestSettings {
  runnerArguments: Pair[];
  usesOrchestrator: boolean;
  animationsDisabled: boolean;
  installOptions: string[];
  /** Those of `androidTestUtil`. */
  utilityApks: string[];
  additionalOutput: boolean;
}

/** What explains the crashes of a build, under the names of the options that take them. */
export interface DebugFiles {
  mapping: string[];
  symbols: string[];
}
