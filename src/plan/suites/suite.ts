// A suite of either framework, as its annotations declare it.
import type { Unit } from '../plan.js';
import type { Test, TestTree } from '../test-tree.js';

export interface Member {
  className: string;
  /** Set if it selects one method, as `name` or `name(int)`. */
  method?: string;
  /** Set if it stands for the files that the suite selects, which are no class. */
  tree?: TestTree;
}

export interface Suite {
  name: string;
  framework: Unit['framework'];
  /** Why it has to run as one unit around its members, if it has. */
  holdsBecause?: string;
  /** True if its own code or runner decides what runs, so that `members` is only what can be seen. */
  opaque: boolean;
  members: () => Member[];
  /** Set if JUnit fails it for having no test: what to look at then. */
  hintIfEmpty?: string;
  /** Its filters on a class and on a test, if it has any. */
  acceptsTree?: (tree: TestTree) => boolean;
  acceptsTest?: (test: Test, tree: TestTree) => boolean;
  /** Its tag filters as one expression, for an engine that has tags of its own. */
  tags?: string;
  hooks?: Unit['suiteHooks'];
  configuration: [key: string, value: string][];
  configurationResources: string[];
}
