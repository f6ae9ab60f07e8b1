// A Markdown table that also lines up in a terminal. Only the last column is of unknown width, so rows can stream.
import type { Console } from '../../../report/terminal/console.js';
import { cutText, visibleOutput } from '../../../report/visible-text.js';

export interface Outcome {
  result: 'ok' | 'locked' | 'FAILED';
  detail: string;
}

const [NAME_WIDTH, RESULT_WIDTH, MAX_DETAIL_CHARACTERS] = [24, 6, 300];
const COLOR = { ok: 'green', locked: 'yellow', FAILED: 'red' } as const;

export function tableHead(captions: string[]): string {
  const rule = row('-'.repeat(NAME_WIDTH), '-'.repeat(RESULT_WIDTH), '------');
  return ['', ...captions.map(plain), '', row('Check', 'Result', 'Detail'), rule].join('\n');
}

export function tableRow(name: string, { result, detail }: Outcome, colors: Console['colors']): string {
  return row(name, colors[COLOR[result]](result.padEnd(RESULT_WIDTH)), plain(detail));
}

function row(name: string, result: string, detail: string): string {
  return `| ${name.padEnd(NAME_WIDTH)} | ${result} | ${detail} |`;
}

/** What a device says stays one line of text. An underscore inside a word is no markup. */
function plain(text: string): string {
  const line = cutText(visibleOutput(text).replace(/\s+/g, ' ').trim(), MAX_DETAIL_CHARACTERS);
  return line.replace(/[\\`*~|<[&$@]|(?<![^\W_])_|_(?![^\W_])/g, '\\$&');
}
