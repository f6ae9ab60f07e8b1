// The task artrunTest has built its module already, and says in a file what --gradle would otherwise ask Gradle.
import { readFileSync, realpathSync } from 'node:fs';
import { messageOf, UserError } from '../../core/errors.js';
import type { ModuleDescription } from './answer.js';

/** Projects keep a copy of templates/gradle, which may be older or newer than this artrun. */
const VERSION = 2;

type Handover = ModuleDescription & { version: number; id: string };

export function handoverFor(folder: string): Handover | undefined {
  const file = process.env.ARTRUN_GRADLE_HANDOVER;
  if (!file) return undefined;
  try {
    const handover = JSON.parse(readFileSync(file, 'utf8')) as Handover;
    if (handover.version !== VERSION) throw new Error('it comes from another version of artrun');
    return realpathSync(handover.folder) === realpathSync(folder) ? handover : undefined;
  } catch (error) {
    throw new UserError(
      `cannot read what the Gradle plugin wrote to ${file} (${messageOf(error)})`,
      'run artrun init, which brings gradle/artrun up to date',
    );
  }
}
