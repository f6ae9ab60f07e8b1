// The classes, fields and methods that a method's bytecode names, and its strings.
import type { DexMethod } from './dex-class.js';
import type { Cursor } from './cursor.js';
import {
  CONST_CLASS,
  CONST_STRING,
  CONST_STRING_JUMBO,
  forEachInstruction,
  isCall,
  isFieldAccess,
  TYPE_OPCODES,
} from './instructions.js';

export interface Reference {
  kind: 'class literal' | 'type' | 'field' | 'method';
  /** The class itself, or the one that declares the member. */
  className: string;
  member?: string;
  /** A field's type, or what a method returns. */
  yields?: string;
}

export function referencesOf(method: DexMethod): Reference[] {
  const { dex } = method.owner.origin;
  const references: Reference[] = [];
  walk(method, (opcode, cursor) => {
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
  return references;
}

export function stringsOf(method: DexMethod): string[] {
  const { dex } = method.owner.origin;
  const strings: string[] = [];
  walk(method, (opcode, cursor) => {
    if (opcode === CONST_STRING) strings.push(dex.string(cursor.u16()));
    else if (opcode === CONST_STRING_JUMBO) strings.push(dex.string(cursor.u32()));
  });
  return strings;
}

function walk(method: DexMethod, visit: (opcode: number, operands: Cursor) => void): void {
  if (method.codeOffset === 0) return;
  const { dex } = method.owner.origin;
  const cursor = dex.at(method.codeOffset + 12);
  const end = cursor.u32() * 2 + cursor.offset;
  const isWhole = forEachInstruction(cursor, end, (opcode) => visit(opcode, cursor));
  if (!isWhole) throw dex.damaged(`the code of ${method.owner.name}.${method.name} ends mid-instruction`);
}
