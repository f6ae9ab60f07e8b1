// What planning has to know of an Android module's test APK.
import { existsSync } from 'node:fs';
import { hashFile } from '../../core/hash.js';
import type { ManifestFacts } from '../../dex/manifest.js';
import type { InstrumentChoice } from './choice.js';
import type { TestApkRequest } from './instrumented.js';
import { runnerArguments } from './runner-arguments.js';

export function mayInstrument({ instrument, instrumentNeeded }: InstrumentChoice): boolean {
  return instrument ?? instrumentNeeded ?? false;
}

export function hasTestApk(archives: ManifestFacts[]): boolean {
  return archives.some(({ manifest }) => manifest?.instrumentation);
}

export function instrumentsAll(archives: ManifestFacts[], { instrument, instrumentNeeded }: InstrumentChoice): boolean {
  return instrument === true && !instrumentNeeded && hasTestApk(archives);
}

/** Undefined for code that has no runner of its own. */
export function testApkRequest(
  archives: ManifestFacts[],
  options: InstrumentChoice & { mapping?: string[] },
  inEffect: string[],
): TestApkRequest | undefined {
  if (!hasTestApk(archives)) return undefined;
  return {
    instrumentsAll: instrumentsAll(archives, options),
    hasRunnerBuilder: runnerArguments(inEffect).has('runnerBuilder'),
    // One that is missing gets its error where traces are restored.
    mappings: (options.mapping ?? []).filter(existsSync).map((path) => ({ path, hash: hashFile(path) })),
  };
}
