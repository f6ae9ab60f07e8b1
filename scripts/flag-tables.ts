// The manual's tables of flags and config keys, from the table of options.
import { readFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { optionsByTopic } from '../src/cli/help-topics.js';
import { flagName, OPTIONS, type OptionKey } from '../src/cli/option-table.js';
import { packageFile } from '../src/core/package-root.js';

export const COMMANDS_PAGE = packageFile('docs', 'commands.md');
const TABLES = /(?<=<!-- npm run build:schema writes the tables. -->\n)[^]*(?=<!-- End of the tables. -->)/;

function rowOf(key: OptionKey): string {
  const { alias, list, describe, choices, default: initial } = OPTIONS[key];
  const names = [`--${flagName(key)}`, ...(alias ? [`${alias.length > 1 ? '--' : '-'}${alias}`] : [])];
  const values = choices ? `: ${choices.map((choice) => `\`${choice}\``).join(', ')}` : '';
  const usual = initial && initial !== true ? ` (\`${initial}\`)` : '';
  const meaning = describe.replace(/(?<=^|\s)(--?[a-z][\w:=-]*|\S*[*_]\S*[\w*])/g, '`$1`') + values + usual;
  return `| ${names.map((name) => `\`${name}\``).join(', ')}${list ? '+' : ''} | \`${key}\` | ${meaning} |`;
}

export async function commandsPageText(): Promise<string> {
  const tables = optionsByTopic().map(
    ([title, keys]) => `\n### ${title}\n\n| Flag | Key | Meaning |\n| - | - | - |\n${keys.map(rowOf).join('\n')}\n`,
  );
  const text = readFileSync(COMMANDS_PAGE, 'utf8').replace(TABLES, () => `${tables.join('')}\n`);
  return format(text, { ...(await resolveConfig(COMMANDS_PAGE)), filepath: COMMANDS_PAGE });
}
