// The file of known failures: JSON with comments. An update changes only the entries that it must.
import { readFileSync, statSync } from 'node:fs';
import { createScanner, getNodeValue, parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { ABIS } from '../../core/abis.js';
import { codeOf, messageOf, UserError } from '../../core/errors.js';
import { decodeText } from '../../core/text.js';
import { formatRanges, parseRanges } from './api-ranges.js';
import type { KnownEntry } from './entry.js';

const MAX_BYTES = 64 * 1024 * 1024;
const EMPTY = '{\n  "failures": []\n}\n';
const EXAMPLE = '{ "test": "com.example.FooTest#bar", "reason": "why", "api": "26-29" }';
const KEYS = ['test', 'module', 'row', 'failure', 'reason', 'api', 'abi'];

type Refuse = (place: { offset: number }, problem: string, hint?: string) => never;

export interface KnownFile {
  text: string;
  list: Node;
  /** One for each child of the list. */
  entries: KnownEntry[];
}

/** Undefined if there is no such file. */
export function readKnownFile(path: string): KnownFile | undefined {
  try {
    if (statSync(path).size > MAX_BYTES) throw new Error('it is over the limit of 64 MB');
    return parseKnownFile(decodeText(readFileSync(path)), path);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    if (error instanceof UserError) throw error;
    const why = error instanceof RangeError ? 'it is nested too deeply' : messageOf(error);
    throw new UserError(`cannot read ${path} (${why})`);
  }
}

export function parseKnownFile(given: string, path: string): KnownFile {
  const text = given.trim() === '' ? EMPTY : given;
  const refuse: Refuse = ({ offset }, problem, hint = `an entry looks like ${EXAMPLE}`) => {
    throw new UserError(`${path}, line ${text.slice(0, offset).split(/\r\n|\r|\n/).length}: ${problem}`, hint);
  };
  // Writing the file again would make the damage last. `print` escapes a test's own replacement characters.
  const garbled = text.indexOf('\uFFFD');
  if (garbled >= 0) refuse({ offset: garbled }, 'a character is not UTF-8', 'save the file as UTF-8');
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  for (const error of errors) {
    const problem = printParseErrorCode(error.error).replace(/\B[A-Z]/g, ' $&');
    refuse(error, problem.toLowerCase(), 'write JSON; comments and trailing commas are fine');
  }
  const list = root?.type === 'object' ? propertiesOf(root, ['failures'], refuse).get('failures') : undefined;
  if (list?.type !== 'array')
    refuse({ offset: 0 }, 'there is no list of failures', `write { "failures": [${EXAMPLE}] }`);
  return { text, list, entries: (list.children ?? []).map((node) => entryOf(node, refuse)) };
}

/** A misspelt `api` would widen an entry to every device, so no key is passed over. */
function propertiesOf(node: Node, keys: string[], refuse: Refuse): Map<string, Node | undefined> {
  const values = new Map<string, Node | undefined>();
  for (const property of node.children ?? []) {
    const key = String(property.children?.[0]?.value);
    if (!keys.includes(key)) refuse(property, `unknown key ${JSON.stringify(key)}`, `use ${keys.join(', ')}`);
    if (values.has(key)) refuse(property, `"${key}" is there twice`, 'keep one');
    values.set(key, property.children?.[1]);
  }
  return values;
}

function entryOf(node: Node, refuse: Refuse): KnownEntry {
  if (node.type !== 'object') refuse(node, 'an entry is no object');
  propertiesOf(node, KEYS, refuse);
  const { test, module, row, failure, reason, api: levels, abi } = getNodeValue(node) as Record<string, unknown>;
  if (typeof test !== 'string' || !/^[^#]+#./s.test(test)) refuse(node, '"test" must be a full Class#name');
  if (typeof reason !== 'string' || reason.trim() === '') refuse(node, `${test} has no "reason"`);
  if (module !== undefined && typeof module !== 'string') refuse(node, '"module" must be text');
  if (row !== undefined && typeof row !== 'string') refuse(node, '"row" must be text');
  const ways = [failure ?? []].flat();
  if (!ways.every((way) => typeof way === 'string')) refuse(node, '"failure" must be text, or a list of texts');
  const api = parseRanges(levels);
  if (levels !== undefined && !api)
    refuse(node, `"api" cannot be ${JSON.stringify(levels)}`, 'give 30, "26-29" or "34+"');
  const knownAbi = ABIS.find((each) => each === abi);
  if (abi !== knownAbi) refuse(node, `"abi" cannot be ${JSON.stringify(abi)}`, `give one of ${ABIS.join(', ')}`);
  const recorded = { ...(row !== undefined && { row }), ...(ways.length > 0 && { failure: ways }) };
  return {
    test,
    reason,
    ...recorded,
    ...(module && { module }),
    ...(api && { api }),
    ...(knownAbi && { abi: knownAbi }),
  };
}

/** `kept` has a place for each of the file's entries: itself, what replaces it, or nothing. Comments between them stay. */
export function rewritten(file: KnownFile, kept: (KnownEntry | undefined)[], added: KnownEntry[]): string {
  const { text, list, entries } = file;
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  const last = added.length > 0 ? Infinity : kept.findLastIndex((entry) => entry !== undefined);
  let position = list.offset + 1;
  let inside = '';
  for (const [index, { offset, length }] of (list.children ?? []).entries()) {
    const [gap, entry] = [withoutComma(text.slice(position, offset)), kept[index]];
    position = offset + length;
    if (entry === undefined) inside += gap.replace(/(?<!\/\/[^\n]*)\r?\n[ \t]*$/, '');
    else
      inside += `${gap}${entry === entries[index] ? text.slice(offset, position) : print(entry)}${index < last ? ',' : ''}`;
  }
  const end = list.offset + list.length - 1;
  inside += withoutComma(text.slice(position, end));
  if (added.length > 0) {
    inside = `${inside.trimEnd()}${added.map((entry) => `${newline}    ${print(entry)}`).join(',')}${newline}  `;
  }
  return text.slice(0, list.offset + 1) + inside + text.slice(end);
}

function withoutComma(gap: string): string {
  const scanner = createScanner(gap, true);
  scanner.scan();
  return gap.slice(0, scanner.getTokenOffset()) + gap.slice(scanner.getPosition());
}

function print({ test, module, row, api, abi, reason, failure: ways }: KnownEntry): string {
  const failure = ways?.length === 1 ? ways[0] : ways;
  const text = JSON.stringify({ test, module, row, api: api && formatRanges(api), abi, reason, failure }, undefined, 1);
  return text.replace(/\n */g, ' ').replaceAll('\uFFFD', '\\ufffd');
}
