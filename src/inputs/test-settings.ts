// How a project's own build runs its tests, in the same terms for Maven and Gradle.
import type { TestRule } from '../core/test-rule.js';

export type Pair = [name: string, value: string];

/** One execution of Surefire, or one test task of Gradle. Paths are the host's. */
export interface TestSettings {
  /** The folder of the whole project, and that of the module. */
  root: string;
  module: string;
  workingFolder: string;
  buildFolder: string;
  /** The module's own folders on the class path. */
  classFolders: string[];
  /** False if the module has no tests, or the build skips them. Only its rule and its resources count then. */
  runsTests: boolean;
  rule: TestRule;
  /** Of two with one name, the later wins. JUnit reads its configuration parameters from these too. */
  properties: Pair[];
  environment: Pair[];
  /** Without the `-D` ones. */
  jvmArguments: string[];
  assertions: boolean;
  forksEachClass: boolean;
  retries: number;
  /** The settings that artrun has no counterpart for, by the build's names for them. Never a value. */
  unapplied: string[];
}

/** What `connectedCheck` takes from an Android module's build, besides its APKs. */
export interface DeviceTestSettings {
  runnerArguments: Pair[];
  /** As in `TestSettings`. */
  unapplied: string[];
}

/** Those whose settings count. If the build runs no test, the user may still name one. */
export function activeIn(tests: TestSettings[]): TestSettings[] {
  const running = tests.filter(({ runsTests }) => runsTests);
  return running.length > 0 ? running : tests;
}

/** `assert` is decided when the code is dexed, and so for all modules alike. */
export function hasAssertions(tests: TestSettings[]): boolean {
  return tests.length === 0 || activeIn(tests).some(({ assertions }) => assertions);
}

export function ruleFor(folders: string[], fields: Partial<TestRule>): TestRule {
  const patterns = { includes: [], excludes: [], filters: [], excludeFilters: [] };
  return { folders, ...patterns, tags: [], excludeTags: [], engines: [], excludeEngines: [], ...fields };
}

/** Parts a JVM's arguments into the `-D` properties and the others. */
export function splitJvmArguments(words: string[]): { properties: Pair[]; jvmArguments: string[] } {
  const isProperty = (word: string): boolean => word.startsWith('-D');
  return {
    properties: words.filter(isProperty).map((word) => {
      const [name = '', value = ''] = word.slice(2).split(/=(.*)/s);
      return [name, value];
    }),
    jvmArguments: words.filter((word) => !isProperty(word)),
  };
}
