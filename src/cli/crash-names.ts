// --symbols, --mapping and --gradle for `artrun crash`.
import type { DebugFiles } from '../inputs/module.js';
import { debugFilesIn } from '../inputs/gradle/debug-files.js';
import { findBuildFolder } from '../inputs/gradle/gradle.js';
import type { ToolRequest } from '../build/request.js';
import { messageOf, UserError } from '../core/errors.js';
import { retraceFindings } from '../crash/retrace/findings.js';
import { symbolize } from '../crash/symbolize/symbolize.js';
import type { Findings, Warn } from '../events/crash.js';
import type { Console } from '../report/terminal/console.js';
import { shortPath } from '../report/terminal/problem.js';
import { visibleMessage } from '../report/visible-text.js';
import type { Settings } from './settings.js';

export async function restoreNames(
  findings: Findings,
  settings: Settings,
  console: Console,
  warn: Warn,
): Promise<void> {
  const { options, flags } = settings;
  const onProgress = (message: string): void => console.error(visibleMessage(message));
  const request: ToolRequest = { onProgress, onCommand: options.verbose ? onProgress : undefined };
  const built = await ofGradle(settings, request, warn);
  const mappings = options.mapping.length > 0 ? options.mapping : built.flatMap(({ mapping }) => mapping);
  if (mappings.length > 0) {
    await retraceFindings(findings, mappings, request, warn).catch((error: unknown) => {
      // What only the config asks for is no reason to withhold the crash.
      if (flags.mapping || flags.gradle || !(error instanceof UserError)) throw error;
      warn(`traces stay minified: ${messageOf(error)}`);
    });
  }
  const threads = findings.hangs
    .flatMap((hang) => hang.threads)
    .map(({ frames }) => ({ kind: 'native' as const, frames }));
  const symbols = [...options.symbols, ...built.flatMap((files) => files.symbols)];
  (await symbolize([...findings.crashes, ...threads], symbols)).forEach((message) => warn(message));
}

async function ofGradle({ options, flags }: Settings, request: ToolRequest, warn: Warn): Promise<DebugFiles[]> {
  const isAsked = flags.gradle !== undefined;
  const built: DebugFiles[] = [];
  for (const module of options.gradle) {
    const folder = await findBuildFolder(request, module, isAsked).catch((error: unknown) => {
      if (isAsked) throw error;
    });
    if (folder === undefined) continue;
    const files = debugFilesIn(folder, options.variant);
    if (isAsked && files.mapping.length === 0) {
      warn(
        `${shortPath(folder)} has no mapping of the variant ${options.variant}; if the code is minified, name its --variant`,
      );
    }
    built.push(files);
  }
  return built;
}
