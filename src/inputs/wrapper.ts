import { accessSync, constants } from 'node:fs';
import { join } from 'node:path';
import { isFile } from '../build/files.js';

/** The command that starts a project's `gradlew` or `mvnw`, if the folder has it. */
export function wrapperCommand(folder: string, name: string, windowsExtension: string): string[] | undefined {
  const script = join(folder, process.platform === 'win32' ? name + windowsExtension : name);
  if (!isFile(script)) return undefined;
  try {
    accessSync(script, constants.X_OK);
    return [script];
  } catch {
    return ['sh', script]; // A zip download, or a commit from Windows, loses the execute bit.
  }
}
