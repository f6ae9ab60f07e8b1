import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { messageOf, UserError } from '../core/errors.js';
import { createNumbered } from '../core/numbered-path.js';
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
  try {
    const path = createNumbered(pathOf);
    await pipeline(content, createWriteStream(path));
    return path;
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new UserError(`cannot write ${pathOf(1)} (${messageOf(error)})`, 'give --out a writable folder with room');
  }
}
