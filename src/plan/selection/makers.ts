// Finds the classes whose suite() method or runner may make tests of another class, which JUnit reports under that one.
import type { DexClass } from '../../dex/dex-class.js';
import { referencesOf } from '../../dex/references.js';
import type { Catalog } from '../discovery/catalog.js';
import { isTestCase } from '../discovery/junit4-style.js';
import { outermostName } from '../junit-names.js';
import type { TestTree } from '../test-tree.js';

/** Those whose code names it. A helper may do the making, so if none does, any that hides its tests may be the one. */
export function makersOf(catalog: Catalog, made: DexClass): { trees: TestTree[]; isSure: boolean } {
  const hiding = catalog.userClasses.flatMap((type) =>
    catalog
      .entryOf(type)
      .trees.flatMap((tree) => (tree.framework === 'junit4' && tree.hidesNames ? [{ type, tree }] : [])),
  );
  const naming = hiding.filter(
    ({ type }) =>
      type.name === outermostName(made.name) ||
      type.methods.some((method) => referencesOf(method).some(({ className }) => className === made.name)),
  );
  const mayBeMade = isTestCase(catalog.context.classPath.lineage(made));
  const makers = naming.length > 0 || !mayBeMade ? naming : hiding;
  return { trees: makers.map(({ tree }) => tree), isSure: naming.length === 1 };
}
