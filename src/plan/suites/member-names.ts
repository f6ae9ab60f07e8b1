// A suite() method or a runner can make tests of a class that others make tests of too. The maker's name tells them apart.
import { memoize } from '../../core/memoize.js';
import { simpleName } from '../../core/test-id.js';
import type { Catalog } from '../discovery/catalog.js';
import type { MemberNaming } from '../plan.js';

/** All of them, selected or not, since a name must not depend on the selection. */
const makersIn = memoize((catalog: Catalog): string[] =>
  catalog.userClasses
    .filter((type) => {
      const { trees, suites } = catalog.entryOf(type);
      return [...trees.filter((it) => it.hidesNames), ...suites.filter((it) => it.opaque)].some(
        ({ framework }) => framework === 'junit4',
      );
    })
    .map(({ name }) => name),
);

export function memberNamingOf(catalog: Catalog, maker: string): MemberNaming {
  const rivals = makersIn(catalog).filter((name) => name !== maker);
  const hasNamesake = rivals.some((name) => simpleName(name) === simpleName(maker));
  return { prefix: `${hasNamesake ? maker : simpleName(maker)} > `, hasRivals: rivals.length > 0 };
}

/** The maker whose prefix a test's name has. */
export function makerNamedIn(catalog: Catalog, name: string): string | undefined {
  return name.includes(' > ')
    ? makersIn(catalog).find((maker) => name.startsWith(memberNamingOf(catalog, maker).prefix))
    : undefined;
}
