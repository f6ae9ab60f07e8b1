// Reads a Java .properties file.

const ESCAPES = new Map([
  ['t', '\t'],
  ['n', '\n'],
  ['r', '\r'],
  ['f', '\f'],
]);

export function parseProperties(content: Buffer, encoding: BufferEncoding = 'latin1'): [key: string, value: string][] {
  const entries: [string, string][] = [];
  let pending = '';
  for (const raw of `${content.toString(encoding)}\n`.split(/\r\n?|\n/)) {
    const line = raw.trimStart();
    if (pending === '' && /^([#!]|$)/.test(line)) continue;
    const continues = line.replaceAll('\\\\', '').endsWith('\\');
    pending += continues ? line.slice(0, -1) : line;
    if (continues) continue;
    const [, key = '', value = ''] = /^((?:\\.|[^\\\s=:])*)\s*[=:]?\s*(.*)$/.exec(pending) ?? [];
    entries.push([unescape(key), unescape(value)]);
    pending = '';
  }
  return entries;
}

function unescape(text: string): string {
  return text.replace(/\\(?:u([\da-fA-F]{4})|(.))/g, (_, hex: string | undefined, letter: string) =>
    hex === undefined ? (ESCAPES.get(letter) ?? letter) : String.fromCharCode(parseInt(hex, 16)),
  );
}
