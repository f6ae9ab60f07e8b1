// What the parts that copy classes from one DEX file share.
import { memoize } from '../../core/memoize.js';
import type { DexFile } from '../dex-file.js';
import type { IdTables } from './id-tables.js';
import type { Sections } from './layout.js';
import { fieldSymbol, methodSymbol, type MethodSymbol } from './symbols.js';

/** From an index in the old file to the one in the new. */
export type Move = (index: number) => number;

/** The static methods that a method is to call in the place of others, if any. They take the receiver first. */
export type Redirects = (caller: MethodSymbol) => ((called: MethodSymbol) => MethodSymbol | undefined) | undefined;

export interface Copy {
  from: DexFile;
  ids: IdTables;
  to: Sections;
  moved: Record<'string' | 'type' | 'field' | 'method', Move>;
  redirectsIn: Redirects;
}

export function startCopy(from: DexFile, ids: IdTables, to: Sections, redirectsIn: Redirects): Copy {
  const moved = {
    string: memoize((index: number) => ids.string(from.rawString(index))),
    type: memoize((index: number) => ids.type(from.descriptor(index))),
    field: memoize((index: number) => ids.field(fieldSymbol(from, index))),
    method: memoize((index: number) => ids.method(methodSymbol(from, index))),
  };
  return { from, ids, to, moved, redirectsIn };
}
