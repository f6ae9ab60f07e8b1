// The orders in which JUnit 4 and Jupiter alike sort the methods of one class.
import type { DexMethod } from '../../dex/dex-class.js';
import { compareText } from '../../core/collections.js';

export function sortedByName(methods: DexMethod[]): DexMethod[] {
  return methods.toSorted(compareNames);
}

/** JUnit's default: deterministic, and on purpose not obvious. */
export function sortedByHash(methods: DexMethod[]): DexMethod[] {
  return sortedByKey(methods, (method) => javaHashCode(method.name), compareNames);
}

/** Methods that `breakTie` does not part keep their order. */
export function sortedByKey(
  methods: DexMethod[],
  keyOf: (method: DexMethod) => number,
  breakTie: (a: DexMethod, b: DexMethod) => number = () => 0,
): DexMethod[] {
  // An index and a key are the halves of a little-endian long, and longs sort natively, with no calls into cold code.
  const halves = new Int32Array(2 * methods.length);
  methods.forEach((method, index) => {
    halves[2 * index] = index;
    halves[2 * index + 1] = keyOf(method);
  });
  new BigInt64Array(halves.buffer).sort();
  let hasTies = false;
  const sorted = methods.map((_, index) => {
    hasTies ||= index > 0 && halves[2 * index + 1] === halves[2 * index - 1];
    return methods[halves[2 * index] as number] as DexMethod;
  });
  return hasTies ? sorted.sort((a, b) => keyOf(a) - keyOf(b) || breakTie(a, b)) : sorted;
}

function compareNames(a: DexMethod, b: DexMethod): number {
  return compareText(a.name, b.name) || compareText(a.parameters.join(', '), b.parameters.join(', '));
}

function javaHashCode(text: string): number {
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  return hash;
}
