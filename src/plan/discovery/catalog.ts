// Tells what running a class means: its own tests, and the suites that it declares.
import { memoize } from '../../core/memoize.js';
import type { DexClass } from '../../dex/dex-class.js';
import { compareText } from '../../core/collections.js';
import { JUNIT_CORE, LAUNCHER } from '../junit-names.js';
import { junit4SuiteOf } from '../suites/junit4-suite.js';
import { platformSuiteOf } from '../suites/platform-suite.js';
import type { Suite } from '../suites/suite.js';
import { unseenTree, type TestTree } from '../test-tree.js';
import { isConcrete, standsAlone } from './class-kinds.js';
import type { DiscoveryContext } from './context.js';
import { mayBeOfUnknownEngine } from './engines.js';
import { junit4TreeOf } from './junit4-discovery.js';
import { styleOf } from './junit4-style.js';
import { JupiterDiscovery } from './jupiter-discovery.js';
import { isUserClass } from './libraries.js';

export interface Entry {
  trees: TestTree[];
  suites: Suite[];
}

export class Catalog {
  readonly context: DiscoveryContext;
  readonly #jupiter: JupiterDiscovery;
  readonly #asksEveryClass: boolean;
  #userClasses: DexClass[] | undefined;

  constructor(context: DiscoveryContext, asksEveryClass = false) {
    this.#asksEveryClass = asksEveryClass;
    this.context = context;
    this.#jupiter = new JupiterDiscovery(context);
  }

  /** Tests or not, sorted by name. */
  get userClasses(): DexClass[] {
    this.#userClasses ??= this.context.classPath.classes
      .filter(isUserClass)
      .sort((a, b) => compareText(a.name, b.name));
    return this.#userClasses;
  }

  readonly entryOf = memoize((type: DexClass): Entry => {
    if (!standsAlone(type)) return { trees: [], suites: [] };
    const style = styleOf(this.context.classPath.lineage(type));
    const junit4Suite = junit4SuiteOf(this.context, type, style);
    const isExpanded = junit4Suite !== undefined && !junit4Suite.opaque;
    const junit4Tree = isExpanded ? undefined : junit4TreeOf(this.context, type, style);
    const entry = {
      trees: [this.#jupiter.treeOf(type), junit4Tree].filter((tree) => tree !== undefined),
      suites: [platformSuiteOf(this, type, style), junit4Suite].filter((suite) => suite !== undefined),
    };
    const isBlank = entry.trees.length + entry.suites.length === 0 && isConcrete(type) && isUserClass(type);
    return isBlank ? { trees: this.#tentativeTreesOf(type), suites: [] } : entry;
  });

  #tentativeTreesOf(type: DexClass): TestTree[] {
    const { classPath, platform } = this.context;
    const asked = {
      platform: this.#asksEveryClass
        ? platform.engines.length > 0 && classPath.has(LAUNCHER)
        : mayBeOfUnknownEngine(type, this.context),
      junit4: this.#asksEveryClass && classPath.has(JUNIT_CORE),
    };
    return (['platform', 'junit4'] as const)
      .filter((framework) => asked[framework])
      .map((framework) => ({
        ...unseenTree(type, framework, 'only JUnit can tell whether it has tests'),
        tentative: true,
      }));
  }

  readonly isRunnable = (type: DexClass): boolean => {
    const { trees, suites } = this.entryOf(type);
    return trees.length + suites.length > 0;
  };
}
