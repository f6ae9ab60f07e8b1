import { createWriteStream, existsSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { messageOf, UserError } from '../core/errors.js';
import { MEASURED_PREFIX } from '../events/log-format.js';
import type { Collector } from '../execute/collector.js';
import type { RunEnvironment } from '../session/environment.js';

export type FileEnvironment = Pick<RunEnvironment, 'emit' | 'pathInRun'>;

/** Saves in the run's folder under the first name that is free, and returns the path. */
export async function saveFile(
  { pathInRun }: FileEnvironment,
  [stem, extension]: [string, string],
  content: Parameters<Collector['receive']>[0],
): Promise<string> {
  const pathOf = (number: number): string =>
    pathInRun(`${MEASURED_PREFIX}${stem}${number > 1 ? `-${number}` : ''}.${extension}`);
  let number = 1;
  while (existsSync(pathOf(number)) || writing.has(pathOf(number))) number++;
  const path = pathOf(number);
  writing.add(path);
  try {
    await pipeline(content, createWriteStream(path));
    return path;
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new UserError(`cannot write ${path} (${messageOf(error)})`, 'give --out a writable folder with room');
  } finally {
    writing.delete(path);
  }
}

/** Devices hand in their files at the same time. */
const writing = new Set<string>();
