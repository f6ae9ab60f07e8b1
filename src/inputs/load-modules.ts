// From a command's inputs to its modules. A run of APKs alone loads nothing that builds.
import { statSync } from 'node:fs';
import { basename } from 'node:path';
import type { Build } from '../build/request.js';
import { ApiLevel } from '../core/api-levels.js';
import type { CodeArchive } from '../core/code-archive.js';
import { UserError } from '../core/errors.js';
import { hashFile } from '../core/hash.js';
import { inspectArchives } from '../dex/archive.js';
import type { RunEvent } from '../events/events.js';
import type { BuildHooks } from './build-hooks.js';
import type { Modules } from './module.js';
import { hasInputs, needsBuild, type ModuleOptions } from './options.js';

/** What JUnit 5 needs, and so the most that DEX for it gains from. */
const DEFAULT_MIN_API: number = ApiLevel.junit5;

export interface LoadRequest extends Pick<Build, 'purpose' | 'outputs' | 'signal'> {
  emit: (event: RunEvent) => void;
  trace: (command: string) => void;
  hooks?: BuildHooks[];
  /** The lowest of the run's devices. */
  apiLevel?: number;
}

export async function loadModules<Options extends ModuleOptions>(
  options: Options,
  { purpose, outputs, signal, emit, trace, hooks = [], apiLevel = DEFAULT_MIN_API }: LoadRequest,
): Promise<Modules<Options>> {
  if (!hasInputs(options)) {
    throw new UserError(
      'there is no code to work on',
      'run this in a Maven or Gradle project, or give --apk, --src or --classpath',
    );
  }
  if (options.module.length > 0 && options.maven.length + options.gradle.length === 0) {
    throw new UserError('--module picks among the modules of a build', 'add --maven or --gradle');
  }
  const apks = [...new Set(options.apk)].map(givenArchive);
  if (!needsBuild(options)) {
    return [{ archives: await inspectArchives(apks), prebuilt: options.apk, options, unapplied: [], sources: [] }];
  }
  const { buildModules } = await import('./build-modules.js');
  return buildModules(options, apks, hooks, {
    ...options,
    purpose,
    outputs,
    signal,
    minApi: options.minApi ?? Math.min(apiLevel, DEFAULT_MIN_API),
    onProgress: (message, part) => emit({ type: 'progress', message, ...(part && { part }) }),
    onNotice: (message) => emit({ type: 'notice', message }),
    onCommand: trace,
  });
}

/** The archive of an `--apk`. */
export function givenArchive(path: string): CodeArchive {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats === undefined) throw new UserError(`no such file: ${path}`, 'build the APK first, or check the path');
  if (stats.isDirectory()) {
    throw new UserError(`${path} is a folder`, 'give --apk a file; for a folder of class files, use --classpath');
  }
  return { path, hash: hashFile(path), label: basename(path), holdsTests: true };
}
