// The sorted tables of a new DEX file. An index is known only once every symbol has been asked for, and `sort` called.
import { NotCopyable } from './not-copyable.js';
import type { FieldSymbol, MethodSymbol, Signature } from './symbols.js';

/** An instruction has 16 bits for an index. */
const MAX_ENTRIES = 0x10000;

/** The format orders each table by the strings of its entries, in turn. A NUL joins them, since it sorts first. */
class Table<Entry> {
  readonly #entries = new Map<string, Entry>();
  #indexes = new Map<string, number>();

  indexOf(parts: string[], entry: Entry): number {
    const key = parts.join('\0');
    this.#entries.set(key, entry);
    return this.#indexes.get(key) ?? 0;
  }

  sort(): void {
    if (this.#entries.size > MAX_ENTRIES) throw new NotCopyable();
    this.#indexes = new Map([...this.#entries.keys()].sort().map((key, index) => [key, index]));
  }

  get entries(): Entry[] {
    return [...this.#indexes.keys()].map((key) => this.#entries.get(key) as Entry);
  }
}

export class IdTables {
  readonly strings = new Table<string>();
  readonly types = new Table<string>();
  readonly prototypes = new Table<Signature>();
  readonly fields = new Table<FieldSymbol>();
  readonly methods = new Table<MethodSymbol>();

  string(text: string): number {
    return this.strings.indexOf([text], text);
  }

  type(descriptor: string): number {
    this.string(descriptor);
    return this.types.indexOf([descriptor], descriptor);
  }

  prototype(signature: Signature): number {
    const types = [signature.returns, ...signature.parameters];
    this.string(shortyOf(signature));
    for (const type of types) this.type(type);
    return this.prototypes.indexOf(types, signature);
  }

  field(field: FieldSymbol): number {
    this.type(field.owner);
    this.string(field.name);
    this.type(field.type);
    return this.fields.indexOf([field.owner, field.name, field.type], field);
  }

  method(method: MethodSymbol): number {
    this.type(method.owner);
    this.string(method.name);
    this.prototype(method);
    return this.methods.indexOf([method.owner, method.name, method.returns, ...method.parameters], method);
  }

  sort(): void {
    for (const table of [this.strings, this.types, this.prototypes, this.fields, this.methods]) table.sort();
  }
}

export function shortyOf({ returns, parameters }: Signature): string {
  return [returns, ...parameters].map((type) => (type.length === 1 ? type : 'L')).join('');
}
