// What the indexes of a DEX file stand for, apart from any file. Types are descriptors, such as `Ljava/lang/String;`.
import type { DexFile } from '../dex-file.js';

export interface Signature {
  returns: string;
  parameters: string[];
}

export interface FieldSymbol {
  owner: string;
  name: string;
  type: string;
}

export interface MethodSymbol extends Signature {
  owner: string;
  name: string;
}

export function descriptorsAt(dex: DexFile, offset: number): string[] {
  if (offset === 0) return [];
  const cursor = dex.at(offset);
  return cursor.list(cursor.u32(), () => dex.descriptor(cursor.u16()));
}

export function fieldSymbol(dex: DexFile, index: number): FieldSymbol {
  const cursor = dex.at(dex.entry(dex.header.fields, index));
  return { owner: dex.descriptor(cursor.u16()), type: dex.descriptor(cursor.u16()), name: dex.rawString(cursor.u32()) };
}

export function methodSymbol(dex: DexFile, index: number): MethodSymbol {
  const cursor = dex.at(dex.entry(dex.header.methods, index));
  const [owner, prototype] = [dex.descriptor(cursor.u16()), dex.entry(dex.header.prototypes, cursor.u16())];
  return {
    owner,
    name: dex.rawString(cursor.u32()),
    returns: dex.descriptor(dex.u32(prototype + 4)),
    parameters: descriptorsAt(dex, dex.u32(prototype + 8)),
  };
}
