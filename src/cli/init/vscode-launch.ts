import { existsSync, readFileSync } from 'node:fs';
import { applyEdits, modify, parse, type ParseError } from 'jsonc-parser';
import { UserError } from '../../core/errors.js';
import { decodeText } from '../../core/text.js';
import { template } from './template.js';

/** The text of `launch.json` with artrun's attach settings. The user's own settings and comments stay. */
export function launchFileWithAttach(file: string): string {
  const attach = JSON.parse(template('vscode-attach.json')) as { name: string };
  const text = existsSync(file) ? decodeText(readFileSync(file)) : '';
  if (text.trim() === '') return `${JSON.stringify({ version: '0.2.0', configurations: [attach] }, undefined, 2)}\n`;

  const errors: ParseError[] = [];
  const launch = parse(text, errors, { allowTrailingComma: true }) as { configurations?: unknown } | undefined;
  const configurations = launch?.configurations ?? [];
  if (errors.length > 0 || launch?.constructor !== Object || !Array.isArray(configurations)) {
    throw new UserError(`${file} is not a valid launch file`, 'mend or delete it, then run artrun init again');
  }
  const index = (configurations as ({ name?: unknown } | null)[]).findIndex((other) => other?.name === attach.name);
  const formattingOptions = { insertSpaces: true, tabSize: /^ +(?=")/m.exec(text)?.[0].length ?? 2 };
  return applyEdits(text, modify(text, ['configurations', index], attach, { formattingOptions }));
}
