import type { DexClass } from '../../../dex/dex-class.js';
import type { Evidence, Rule } from './rule.js';

const WORD = /[\p{L}\p{N}_$]+/gu;

const indexes = new WeakMap<Evidence['code'], Map<string, DexClass[]>>();

/** Both values have the same words, and where they part ART has put two members of one class in the order of their names. */
export const memberOrder: Rule = ({ values, code }) => {
  if (!values) return undefined;
  const [expected, actual] = [wordsOf(values.expected), wordsOf(values.actual)];
  const at = expected.findIndex((word, index) => word !== actual[index]);
  const [declared = '', sorted = ''] = [expected[at], actual[at]];
  if (sorted >= declared || expected.toSorted().join() !== actual.toSorted().join()) return undefined;
  const owners = indexes.get(code) ?? ownersByMember(code.classes);
  indexes.set(code, owners);
  const ownersOfSorted = new Set(owners.get(sorted));
  if (!owners.get(declared)?.some((type) => ownersOfSorted.has(type))) return undefined;
  return {
    kind: 'member-order',
    title: 'reflection lists fields and methods by name, not as they were declared',
    advice: 'Java promises no order. Compare without it, or state one, as with @JsonPropertyOrder.',
  };
};

function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** Among the thousands of classes of libraries, some would have any two names by chance. */
function ownersByMember(classes: DexClass[]): Map<string, DexClass[]> {
  const owners = new Map<string, DexClass[]>();
  for (const type of classes) {
    // An enum's constants keep their order, except in a hash table.
    if (!type.origin.holdsTests || type.superclass === 'java.lang.Enum') continue;
    const properties = type.methods.map(({ name }) =>
      name.replace(/^(?:get|is)([A-Z])/, (_, first: string) => first.toLowerCase()),
    );
    for (const name of new Set([...[...type.fields, ...type.methods].map(({ name }) => name), ...properties])) {
      const known = owners.get(name);
      if (known) known.push(type);
      else owners.set(name, [type]);
    }
  }
  return owners;
}
