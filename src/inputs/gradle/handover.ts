// The task artrunTest has built its module already, and says in a file what --gradle would otherwise ask Gradle.
import { readFileSync, realpathSync } from 'node:fs';
import { messageOf, UserError } from '../../core/errors.js';
import type { AndroidInputs } from './android.js';

/** Projects keep a copy of templates/gradle-plugin, which may be older or newer than this artrun. */
const VERSION = 1;

interface Handover<JvmInputs> {
  version: number;
  module: string;
  android?: AndroidInputs;
  jvm?: JvmInputs;
}

export function handoverFor<JvmInputs>(module: string): Handover<JvmInputs> | undefined {
  const file = process.env.ARTRUN_GRADLE_HANDOVER;
  if (!file) return undefined;
  try {
    const handover = JSON.parse(readFileSync(file, 'utf8')) as Handover<JvmInputs>;
    if (handover.version !== VERSION) throw new Error('it comes from another version of artrun');
    return realpathSync(handover.module) === module ? handover : undefined;
  } catch (error) {
    throw new UserError(
      `cannot read what the Gradle plugin wrote to ${file} (${messageOf(error)})`,
      'run artrun init, which brings gradle/artrun up to date',
    );
  }
}
