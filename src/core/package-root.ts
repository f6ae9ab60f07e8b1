import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

// The bundles in dist/ define import.meta.url as this source file's place, so one rule serves both.
const root = fileURLToPath(new URL('../..', import.meta.url));

/** The path of a file that ships in the package, such as the runner or a template. */
export function packageFile(...segments: string[]): string {
  return join(root, ...segments);
}

export function packageVersion(): string {
  return (JSON.parse(readFileSync(packageFile('package.json'), 'utf8')) as { version: string }).version;
}
