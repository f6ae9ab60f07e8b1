// Copies a method's code. A redirected call is as long as the one that it replaces, so no instruction moves.
import type { Cursor } from '../cursor.js';
import { CONST_CLASS, forEachInstruction, isCall, isFieldAccess, TYPE_OPCODES } from '../instructions.js';
import type { Copy } from './copy.js';
import { NotCopyable } from './not-copyable.js';
import { u16, u32, uleb128 } from './section.js';
import { methodSymbol, type MethodSymbol } from './symbols.js';

const Opcode = { constString: 0x1a, constStringJumbo: 0x1b, static: 0x71, staticRange: 0x77, polymorphic: 0xfa };
const SUPER_AND_DIRECT = [0x6f, 0x70, 0x75, 0x76];
const FIRST_RANGE_CALL = 0x74;
/** The operands of each opcode of the debug information: a number, a string or a type. */
const DEBUG_OPERANDS = ['', 'n', 'n', 'nst', 'nsts', 'n', 'n', '', '', 's'];

/** Returns the copy's offset. */
export function copyCode(copy: Copy, method: MethodSymbol, offset: number): number {
  if (offset === 0) return 0;
  const cursor = copy.from.at(offset);
  const registers = cursor.list(6, () => cursor.u8());
  const [tryCount, debugInfo, units] = [cursor.u16(), cursor.u32(), cursor.u32()];
  const head = [...registers, ...u16(tryCount), ...u32(copyDebugInfo(copy, debugInfo)), ...u32(units)];
  const instructions = copyInstructions(copy, method, cursor, units);
  if (tryCount === 0) return copy.to.code.add(head.concat(instructions));
  const padding = cursor.list((units % 2) * 2, () => cursor.u8());
  return copy.to.code.add(head.concat(instructions, padding, copyTries(copy, cursor, tryCount)));
}

function copyInstructions(copy: Copy, caller: MethodSymbol, cursor: Cursor, units: number): number[] {
  const { from, ids, moved } = copy;
  const redirect = copy.redirectsIn(caller);
  const start = cursor.offset;
  const bytes = cursor.list(units * 2, () => cursor.u8());
  const reader = from.at(start);
  forEachInstruction(reader, cursor.offset, (opcode) => {
    const at = reader.offset - start;
    const put = (index: number[]): void => index.forEach((byte, step) => (bytes[at + step] = byte));
    if (opcode >= Opcode.polymorphic) throw new NotCopyable();
    if (opcode === Opcode.constString) put(u16(moved.string(reader.u16())));
    else if (opcode === Opcode.constStringJumbo) put(u32(moved.string(reader.u32())));
    else if (opcode === CONST_CLASS || TYPE_OPCODES.has(opcode)) put(u16(moved.type(reader.u16())));
    else if (isFieldAccess(opcode)) put(u16(moved.field(reader.u16())));
    else if (isCall(opcode)) {
      const index = reader.u16();
      const instead = SUPER_AND_DIRECT.includes(opcode) ? undefined : redirect?.(methodSymbol(from, index));
      if (instead) bytes[at - 2] = opcode >= FIRST_RANGE_CALL ? Opcode.staticRange : Opcode.static;
      put(u16(instead ? ids.method(instead) : moved.method(index)));
    }
  });
  return bytes;
}

/** A try names its handlers by their offset, which moves as their types' indexes change in length. */
function copyTries({ moved }: Copy, cursor: Cursor, count: number): number[] {
  const tries = cursor.list(count, () => ({ range: cursor.list(6, () => cursor.u8()), handlers: cursor.u16() }));
  const start = cursor.offset;
  const listCount = cursor.uleb128();
  const bytes = uleb128(listCount);
  const offsets = new Map<number, number>();
  cursor.list(listCount, () => {
    offsets.set(cursor.offset - start, bytes.length);
    // A signed count, which is not positive if a handler for everything follows.
    const size = cursor.u8();
    if (size >= 0x80) throw new NotCopyable();
    const typed = size < 0x40 ? size : 0x80 - size;
    bytes.push(size);
    cursor.list(typed, () => {
      bytes.push(...uleb128(moved.type(cursor.uleb128())), ...uleb128(cursor.uleb128()));
    });
    if (size === 0 || size >= 0x40) bytes.push(...uleb128(cursor.uleb128()));
  });
  return [...tries.flatMap(({ range, handlers }) => [...range, ...u16(offsets.get(handlers) ?? 0)]), ...bytes];
}

/** It keeps the line numbers of stack traces. */
function copyDebugInfo({ from, moved, to }: Copy, offset: number): number {
  if (offset === 0) return 0;
  const cursor = from.at(offset);
  const bytes: number[] = [];
  const copyOperand = (kind: string): void => {
    if (kind === 'n') {
      // Byte for byte, since it may be signed.
      for (let byte = 0x80; byte >= 0x80;) bytes.push((byte = cursor.u8()));
      return;
    }
    const index = cursor.uleb128() - 1;
    bytes.push(...uleb128(index < 0 ? 0 : (kind === 's' ? moved.string : moved.type)(index) + 1));
  };
  copyOperand('n');
  const parameterCount = cursor.uleb128();
  bytes.push(...uleb128(parameterCount));
  cursor.list(parameterCount, () => copyOperand('s'));
  for (let opcode = -1; opcode !== 0;) {
    bytes.push((opcode = cursor.u8()));
    for (const kind of DEBUG_OPERANDS[opcode] ?? '') copyOperand(kind);
  }
  return to.debugInfo.add(bytes);
}
