import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { KnownFailures } from '../../features/known-failures/known-failures.js';
import { KNOWN_FILE, type RunOptions } from '../options.js';
import type { RunContext } from './context.js';

/** Undefined for a run without known failures. Whoever debugs a test wants to see it fail. */
export async function loadKnownFailures(options: RunOptions, context: RunContext): Promise<KnownFailures | undefined> {
  const path = options.knownFile ?? join(context.projectFolder, KNOWN_FILE);
  const isWanted = options.updateKnown || (options.known && (options.knownFile !== undefined || existsSync(path)));
  if (!isWanted || context.debugger) return undefined;
  const known = new (await import('../../features/known-failures/known-failures.js')).KnownFailures(
    path,
    options.updateKnown,
  );
  context.sinks.add(known);
  return known;
}
