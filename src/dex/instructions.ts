// Walks a method's bytecode.
import type { Cursor } from './cursor.js';

/** The length of each instruction in 16-bit units, sixteen opcodes to a row. */
const LENGTHS =
  '1123123123111111' +
  '1112322352232112' +
  '2122333112333222' +
  '2222222222222211' +
  '1111222222222222' +
  '2222222222222222' +
  '2222222222222233' +
  '3331333331111111' +
  '1111111111111111' +
  '2222222222222222' +
  '2222222222222222' +
  '1111111111111111' +
  '1111111111111111' +
  '2222222222222222' +
  '2221111111111111' +
  '1111111111443322';
const Payload = { packedSwitch: 0x100, sparseSwitch: 0x200, array: 0x300 } as const;

export const CONST_STRING = 0x1a;
export const CONST_STRING_JUMBO = 0x1b;
export const CONST_CLASS = 0x1c;
/** check-cast, instance-of, new-instance and those that make arrays. */
export const TYPE_OPCODES = new Set([0x1f, 0x20, 0x22, 0x23, 0x24, 0x25]);

export function isFieldAccess(opcode: number): boolean {
  return opcode >= 0x52 && opcode <= 0x6d;
}

export function isCall(opcode: number): boolean {
  return opcode >= 0x6e && opcode <= 0x78 && opcode !== 0x73;
}

/** Calls `visit` with the cursor behind each instruction's first unit. False if the last one runs past `end`. */
export function forEachInstruction(cursor: Cursor, end: number, visit: (opcode: number) => void): boolean {
  while (cursor.offset < end) {
    const start = cursor.offset;
    const unit = cursor.u16();
    let length = Number(LENGTHS[unit & 0xff]);
    if (unit === Payload.packedSwitch) length = cursor.u16() * 2 + 4;
    else if (unit === Payload.sparseSwitch) length = cursor.u16() * 4 + 2;
    else if (unit === Payload.array) length = Math.ceil((cursor.u16() * cursor.u32()) / 2) + 4;
    else visit(unit & 0xff);
    cursor.offset = start + length * 2;
  }
  return cursor.offset === end;
}
