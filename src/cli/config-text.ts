// Parses a config's text, and refuses what JSON would accept with another meaning than was intended.
import { getNodeValue, parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { UserError } from '../core/errors.js';
import { OPTIONS, type OptionKey } from './option-table.js';

type Refuse = (offset: number, problem: string, hint: string) => never;

const BACKSLASH = [
  'a single backslash starts an escape',
  'write paths with /, and any other backslash as \\\\',
] as const;

export function parseConfig(text: string, file: string): Record<string, unknown> {
  const refuse: Refuse = (offset, problem, hint) => {
    const lines = text.slice(0, offset).split(/\r\n|\r|\n/);
    throw new UserError(`${file}, line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}: ${problem}`, hint);
  };
  try {
    const errors: ParseError[] = [];
    const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (errors[0]) refuseSyntax(errors[0], refuse);
    if (root === undefined) return {};
    if (root.type !== 'object')
      throw new UserError(`${file} holds no object`, 'write one such as { "apk": ["tests.apk"] }');
    checkProperties(root, refuse);
    return { ...(getNodeValue(root) as object) };
  } catch (error) {
    throw error instanceof RangeError ? new UserError(`cannot read ${file} (it is nested too deeply)`) : error;
  }
}

function refuseSyntax({ error, offset }: ParseError, refuse: Refuse): never {
  const code = printParseErrorCode(error);
  if (code === 'InvalidEscapeCharacter' || code === 'InvalidUnicode') refuse(offset, ...BACKSLASH);
  const problem = code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
  refuse(offset, problem, 'write JSON, with straight double quotes; comments and trailing commas are fine');
}

function checkProperties(root: Node, refuse: Refuse): void {
  const seen = new Set<string>();
  for (const { offset, children: [name, value] = [] } of root.children ?? []) {
    const key = String(name?.value);
    if (seen.has(key)) refuse(offset, `"${key}" is there twice`, 'keep one; a repeatable option takes a list');
    seen.add(key);
    const garbled = (value?.children ?? [value]).find((item) => String(item?.value).includes('\uFFFD'));
    if (garbled) refuse(garbled.offset, `"${key}" has a character that is not UTF-8`, 'save the file as UTF-8');
    if (!Object.hasOwn(OPTIONS, key) || !OPTIONS[key as OptionKey].path) continue;
    // The `\t` of `build\tests.apk` is a tab.
    const mangled = (value?.children ?? [value]).find((item) => /[\b\f\n\r\t]/.test(String(item?.value)));
    if (mangled) refuse(mangled.offset, ...BACKSLASH);
  }
}
