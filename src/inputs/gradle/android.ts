// The APKs of an Android module, from what templates/gradle/android.gradle writes.
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { messageOf, UserError } from '../../core/errors.js';
import { isFile, labelOf } from '../../build/files.js';
import type { BuildModule, BuildQuestion } from '../build-answer.js';
import type { GradleSources } from './sources.js';
import type { DeviceTestSettings } from '../module.js';

const METADATA = 'output-metadata.json';

export interface AndroidInputs extends GradleSources, Pick<DeviceTestSettings, 'runnerArguments'> {
  unapplied: string[];
  /** Those that have what the build was asked for: device tests, or an APK with a `main`. */
  variants: string[];
  /** The one that was built, if any. */
  variant: string | null;
  /** That of the tests, then the app's, which holds all that the two share. A library has only the first. */
  apkFolders: string[];
}

interface OutputMetadata {
  elements: { outputFile: string; filters?: unknown[] }[];
}

export function androidProject(
  request: BuildQuestion,
  module: string,
  inputs: AndroidInputs,
): Pick<BuildModule, 'entries' | 'deviceTests' | 'unapplied'> {
  const { variant, apkFolders, runnerArguments, unapplied } = inputs;
  if (variant === null) throw noVariant(request, labelOf(module), inputs.variants);
  if (variant.toLowerCase() !== request.variant.toLowerCase()) {
    request.onProgress(`built ${variant}, the only variant of ${labelOf(module)} with ${needOf(request)}`);
  }
  const takesSettings = request.purpose !== 'main' && request.buildSettings !== false;
  return {
    entries: apkFolders.flatMap((folder, index) => apksIn(folder).map((path) => ({ path, holdsTests: index === 0 }))),
    deviceTests: takesSettings
      ? {
          runnerArguments,
          usesOrchestrator: false,
          animationsDisabled: false,
          installOptions: [],
          utilityApks: [],
          additionalOutput: false,
        }
      : undefined,
    unapplied,
  };
}

function needOf({ purpose }: BuildQuestion): string {
  return purpose === 'main' ? 'an APK' : 'device tests';
}

function noVariant(request: BuildQuestion, module: string, variants: string[]): UserError {
  if (variants.length > 0) {
    return new UserError(
      `${module} has no variant ${request.variant} with ${needOf(request)}`,
      `choose one with --variant: ${variants.toSorted().join(', ')}`,
    );
  }
  return new UserError(
    `${module} has no variant with ${needOf(request)}`,
    request.purpose === 'main'
      ? "a library makes no APK of its own: name an app's module"
      : 'put tests in src/androidTest, or in a multiplatform library turn them on with withDeviceTest {}',
  );
}

function apksIn(folder: string): string[] {
  const { elements } = readMetadata(join(folder, METADATA));
  // Splits hold the same code, each with the native libraries of one ABI; a universal APK has them all.
  const whole = elements.find(({ filters = [] }) => filters.length === 0);
  const apks = (whole ? [whole] : elements).map(({ outputFile }) => resolve(folder, outputFile));
  const missing = apks.find((path) => !isFile(path));
  if (missing === undefined) return apks;
  throw new UserError(
    `${labelOf(missing)} is in Gradle's ${METADATA} but not on the disk`,
    'if the build moves its APKs, pass them with --apk',
  );
}

function readMetadata(path: string): OutputMetadata {
  try {
    const metadata = JSON.parse(readFileSync(path, 'utf8')) as OutputMetadata;
    if (metadata.elements.length === 0) throw new Error('it lists no APK');
    if (metadata.elements.some(({ outputFile }) => typeof outputFile !== 'string')) throw new Error('no outputFile');
    return metadata;
  } catch (error) {
    throw new UserError(`cannot read ${labelOf(path)} (${messageOf(error)})`, 'delete it and build again');
  }
}
