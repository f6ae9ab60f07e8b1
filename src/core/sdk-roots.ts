import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parseProperties } from './properties.js';
import { virtualDeviceHome } from './virtual-home.js';

/** The Android SDKs that exist on this machine, in the order in which Android's own tools prefer them. */
export function sdkRoots(): string[] {
  const { ANDROID_HOME, ANDROID_SDK_ROOT, LOCALAPPDATA } = process.env;
  const candidates = [
    sdkOfGradleProject(process.cwd()),
    ANDROID_HOME,
    ANDROID_SDK_ROOT,
    join(homedir(), 'Android', 'Sdk'),
    join(homedir(), 'Library', 'Android', 'sdk'),
    LOCALAPPDATA && join(LOCALAPPDATA, 'Android', 'Sdk'),
    join(virtualDeviceHome(), 'sdk'),
  ];
  return [...new Set(candidates.flatMap((root) => (root && existsSync(root) ? [resolve(root)] : [])))];
}

function sdkOfGradleProject(folder: string): string | undefined {
  const file = join(folder, 'local.properties');
  if (!existsSync(file)) return dirname(folder) === folder ? undefined : sdkOfGradleProject(dirname(folder));
  const value = new Map(parseProperties(readFileSync(file), 'utf8')).get('sdk.dir')?.trimEnd();
  return value ? resolve(folder, value) : undefined;
}
