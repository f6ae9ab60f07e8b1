// An input may be empty, or be yet to be written, and then its content does not protect it from a report.
import { delimiter, join } from 'node:path';
import { UserError } from '../core/errors.js';
import { parseTransfer } from '../device/transfer.js';
import { KNOWN_FILE } from '../features/known-failures/options.js';
import { isSameFile } from '../report/report-file.js';
import { CONFIG_FILE } from './config.js';
import type { Options } from './option-table.js';

export function checkReportPaths(options: Options, projectFolder: string): void {
  const { junit, html, apk, src, classpath, mapping, symbols, push, knownFile } = options;
  const inputs = [
    ...[apk, src, mapping, symbols].flat(),
    ...classpath.flatMap((list) => list.split(delimiter)),
    ...push.map((value) => parseTransfer('push', value).host),
    knownFile ?? join(projectFolder, KNOWN_FILE),
    join(projectFolder, CONFIG_FILE),
  ];
  for (const [flag, file] of Object.entries({ '--junit': junit, '--html': html })) {
    if (file === undefined || !inputs.some((input) => isSameFile(input, file))) continue;
    throw new UserError(`${flag} would replace ${file}, which the run reads`, `${flag} names the report to write`);
  }
  if (junit !== undefined && html !== undefined && isSameFile(junit, html) && !junit.startsWith('/dev/')) {
    throw new UserError(`--junit and --html both name ${junit}`, 'give each a file of its own');
  }
}
