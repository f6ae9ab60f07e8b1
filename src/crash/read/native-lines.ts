// The grammar of single lines of a native crash report. Each function takes a trimmed message.
import type { CrashFacts, Frame } from '../../events/crash.js';

export type Facts = Partial<CrashFacts>;

export const BANNER = /^(?:\*\*\* {1,2}){5}/;

export function hexAddress(digits: string): string {
  return `0x${BigInt(`0x${digits}`).toString(16)}`;
}

/** `signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x0`, as the dumper, libc or a crash reporter spells it. */
export function parseSignal(text: string): Facts | undefined {
  const signal = /^(?:Fatal )?signal:? {1,4}\d{1,3} {0,4}\((SIG\w{1,12}|<[\w ]{1,30}>|\?)\)/i.exec(text)?.[1];
  if (signal === undefined) return undefined;
  const address = /(?:fault ?addr:?|\) at) {1,4}(?:0x)?([\da-f]{1,16})\b/i.exec(text)?.[1];
  const code = /code:?[ =]{1,4}(-?\d{1,10})(?: {1,4}\(([A-Z][A-Z_]{1,30})[ )])?/i.exec(text);
  return {
    signal,
    code: code?.[2],
    codeNumber: code && code[2] === undefined ? Number(code[1]) : undefined,
    senderPid: numberIn(text, / from pid (\d{1,7})/),
    faultAddress: address && hexAddress(address),
  };
}

/** The line that libc logs in the dying process. */
export function parseFatalSignal(text: string): Facts | undefined {
  const signal = text.startsWith('Fatal signal') ? parseSignal(text) : undefined;
  if (signal === undefined) return undefined;
  const thread = /(?:in tid|, thread) (\d{1,7})(?: \((.{0,64}?)\)(?=, pid|$))?/.exec(text);
  const process = /, pid (\d{1,7})(?: \((.{0,64})\))?/.exec(text);
  return {
    ...signal,
    pid: Number(process?.[1]) || undefined,
    tid: Number(thread?.[1]) || undefined,
    threadName: thread?.[2],
    process: process?.[2],
  };
}

/** `pid: 1, tid: 2, name: main  >>> com.example <<<` */
export function parseThreadLine(text: string): Facts | undefined {
  const ids =
    /^pid: {0,4}(\d{1,7}), {0,4}(?:ppid: {0,4}\d{1,7}, {0,4})?tid: {0,4}(\d{1,7})(?=$|, {0,4}name:| {1,4}>)/.exec(text);
  if (!ids) return undefined;
  const [thread = '', process] = text.slice(ids[0].length).split('>>>');
  return {
    // The Play Console writes 0 for an id that it withholds.
    pid: Number(ids[1]) || undefined,
    tid: Number(ids[2]) || undefined,
    threadName: /name:(.*)/.exec(thread)?.[1]?.trim() || undefined,
    process: process?.replace(/ <{1,3}$/, '').trim() || undefined,
  };
}

export function isRegisterLine(text: string): boolean {
  return /^[a-z][a-z\d]{1,5} {1,4}[\da-f]{8,16} {1,4}[a-z][a-z\d]{1,5} {1,4}[\da-f]{8}/.test(text);
}

export function parseStackPointer(text: string): string | undefined {
  const digits = /\b[er]?sp {1,4}([\da-f]{16}|[\da-f]{8})\b/.exec(text)?.[1];
  return digits && hexAddress(digits);
}

/** `#00 pc HEX  path [(offset 0x..)] [(symbol+decimal)] [(BuildId: hex)]`, which may be cut off anywhere. */
export function parseNativeFrame(text: string): Frame | undefined {
  const start = /^#(\d{1,6})\s{1,8}pc\s{1,8}(?:0x)?([\da-f]{1,17})(?:\s|$)/i.exec(text);
  if (!start) return undefined;
  const [described = '', buildId] = text.slice(start[0].length).split(/\(BuildId: ?/);
  const rest = described.trim();
  const fileEnd = endOfFile(rest);
  const symbolText = rest
    .slice(fileEnd)
    .trimStart()
    .replace(/^\(offset (?:0x)?[\da-f]{1,16}\)\s{0,8}/, '');
  return {
    file: rest.slice(0, fileEnd).trimEnd() || undefined,
    ...parseSymbol(symbolText),
    index: Number(start[1]),
    pc: hexAddress(start[2] ?? '0'),
    buildId: buildId && /^([\da-f]{8,128})\)/.exec(buildId)?.[1],
  };
}

export function endOfFile(text: string): number {
  const opening = /(?:^| )\((?!deleted\))/g;
  opening.lastIndex = text.startsWith('[') ? text.indexOf(']') + 1 : 0;
  return opening.exec(text)?.index ?? text.length;
}

/** `(symbol+decimal)` */
export function parseSymbol(text: string): Frame {
  const offset = / ?\+ ?(\d{1,10})\)(?= |$)/.exec(text);
  const end = offset?.index ?? closingParenthesis(text);
  const symbol = text.slice(1, end);
  if (!text.startsWith('(') || end < 2 || symbol === '???') return {};
  return { symbol, symbolOffset: offset ? Number(offset[1]) : undefined };
}

function closingParenthesis(text: string): number {
  for (let at = 0, depth = 0; at < text.length; at++) {
    if (text[at] === '(') depth++;
    else if (text[at] === ')' && --depth === 0) return at;
  }
  return -1;
}

function numberIn(text: string, pattern: RegExp): number | undefined {
  return Number(pattern.exec(text)?.[1]) || undefined;
}

/** A function as the consoles write it: `name + 12`, `name (file.cc:3)`, or a word for none. */
export function parseFunction(text: string): Frame {
  const place = / ?[([]([^\s()[\]]{1,300}):(\d{1,9})[)\]]$/.exec(text);
  const named = text.slice(0, place?.index).replace(/^\[inlined\] /, '');
  const offset = / \+ \d{1,20}$/.exec(named);
  const symbol = named.slice(0, offset?.index).trim();
  if (/^(?:<unknown>|\(Missing.*|null|)$/.test(symbol)) return {};
  return { symbol, source: place ? [{ function: symbol, file: place[1] ?? '', line: Number(place[2]) }] : undefined };
}

/** `3  libc.so  0x7daf48158c  function`, as Sentry and the older Crashlytics write it. `+0x…` is within the library. */
export function parseColumnFrame(text: string): Frame | undefined {
  const match = /^(?:\d{1,4}\s{1,8})?(\S{1,500})\s{1,80}(\+?)0x([\da-f]{1,16})(?:\s{1,80}|$)/i.exec(text);
  if (!match) return undefined;
  const [start, file, isRelative, digits = '0'] = match;
  return { file, ...parseFunction(text.slice(start.length)), [isRelative ? 'pc' : 'address']: hexAddress(digits) };
}

/** Whether two parts can be of one crash. The tid decides, as an old libc names no pid and a container's differs. */
export function agree(a: Facts, b: Facts): boolean {
  const key = (['tid', 'pid', 'signal'] as const).find((name) => a[name] !== undefined && b[name] !== undefined);
  return key === undefined || a[key] === b[key];
}
