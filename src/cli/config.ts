// artrun.config.json: JSON with comments, whose keys are the flags.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { codeOf, messageOf, UserError } from '../core/errors.js';
import type { Options } from './option-table.js';
import { checkedOptions } from './option-values.js';

export const CONFIG_FILE = 'artrun.config.json';
const MAX_CONFIG_BYTES = 4 * 1024 * 1024;

export interface Config {
  file: string;
  options: Partial<Options>;
}

/** The config that is named, else the nearest one from the working folder up. */
export async function loadConfig(named: string | undefined): Promise<Config | undefined> {
  const file = named === undefined ? findConfig(process.cwd()) : resolve(named);
  if (file === undefined) return undefined;
  const { parseConfig } = await import('./config-text.js');
  const given = parseConfig(await readText(file), file);
  delete given.$schema;
  return { file, options: checkedOptions(given, { folder: dirname(file), nameOf: (key) => `"${key}" in ${file}` }) };
}

async function readText(file: string): Promise<string> {
  const { decodeText } = await import('../core/text.js');
  try {
    if (statSync(file).size > MAX_CONFIG_BYTES) throw new Error('it is over the limit of 4 MB');
    return decodeText(readFileSync(file));
  } catch (error) {
    throw new UserError(`cannot read ${file} (${codeOf(error) === 'ENOENT' ? 'no such file' : messageOf(error)})`);
  }
}

function findConfig(folder: string): string | undefined {
  const file = join(folder, CONFIG_FILE);
  if (existsSync(file)) return file;
  return dirname(folder) === folder || existsSync(join(folder, '.git')) ? undefined : findConfig(dirname(folder));
}
