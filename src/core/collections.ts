const MAX_ITEMS_SHOWN = 10;

/** By UTF-16 code units, as Java compares, and the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function groupBy<K, T>(items: readonly T[], keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  // Neighbours mostly share their key, as the tests of a class do, and then need no look-up.
  let lastKey: K | undefined;
  let group: T[] | undefined;
  items.forEach((item) => {
    const key = keyOf(item);
    if (key !== lastKey) group = groups.get((lastKey = key));
    if (group === undefined) groups.set(key, (group = [item]));
    else group.push(item);
  });
  return groups;
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

export function isSameList<T>(a: T[], b: T[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

/** The first few items of a message's list, and a count of the others. */
export function firstFew(items: string[]): string[] {
  const rest = items.length - MAX_ITEMS_SHOWN;
  return rest > 1 ? [...items.slice(0, MAX_ITEMS_SHOWN), `and ${rest} more`] : items;
}

/** In a sorted table of `count` entries, how many come before the first that is not `isEarly`. */
export function countEarly(count: number, isEarly: (index: number) => boolean): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isEarly(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function inSeveral<T>(sets: Set<T>[]): Set<T> {
  const seen = new Set<T>();
  const repeated = new Set<T>();
  for (const item of sets.flatMap((set) => [...set])) (seen.has(item) ? repeated : seen).add(item);
  return repeated;
}
