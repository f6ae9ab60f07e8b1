// The classes, fields and methods that a method's bytecode names.
import type { DexMethod } from './dex-class.js';
import { CONST_CLASS, forEachInstruction, isCall, isFieldAccess, TYPE_OPCODES } from './instructions.js';

export interface Reference {
  kind: 'class literal' | 'type' | 'field' | 'method';
  /** The class itself, or the one that declares the member. */
  className: string;
  member?: string;
  /** A field's type, or what a method returns. */
  yields?: string;
}

export function referencesOf(method: DexMethod): Reference[] {
  if (method.codeOffset === 0) return [];
  const { dex } = method.owner.origin;
  const cursor = dex.at(method.codeOffset + 12);
  const end = cursor.u32() * 2 + cursor.offset;
  const references: Reference[] = [];
  const isWhole = forEachInstruction(cursor, end, (opcode) => {
    if (opcode === CONST_CLASS) references.push({ kind: 'class literal', className: dex.type(cursor.u16()) });
    else if (TYPE_OPCODES.has(opcode)) references.push({ kind: 'type', className: dex.type(cursor.u16()) });
    else if (isFieldAccess(opcode)) {
      const { owner, name, type } = dex.field(cursor.u16());
      references.push({ kind: 'field', className: owner, member: name, yields: type });
    } else if (isCall(opcode)) {
      const { owner, name, prototype } = dex.method(cursor.u16());
      references.push({ kind: 'method', className: owner, member: name, yields: prototype.returns });
    }
  });
  if (!isWhole) throw dex.damaged(`the code of ${method.owner.name}.${method.name} ends mid-instruction`);
  return references;
}
