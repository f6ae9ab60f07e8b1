// From a command's inputs to the archives of the class path.
import { existsSync } from 'node:fs';
import type { BuildRequest, BuiltInputs, CoverageRequest } from '../build/request.js';
import { ApiLevel } from '../core/api-levels.js';
import { UserError } from '../core/errors.js';
import { givenArchive, inspectArchives, type InspectedArchive } from '../device/payload.js';
import type { Foldable, FromBuild } from './vm-settings.js';
import type { RunEnvironment } from '../session/environment.js';
import type { InputOptions, MeasureOptions } from '../run/options.js';

/** What JUnit 5 needs, and so the most that DEX for it gains from. */
export const DEFAULT_MIN_API: number = ApiLevel.junit5;

export interface Code extends Pick<BuiltInputs, 'instrumented' | 'prebuilt'> {
  archives: InspectedArchive[];
  /** Files and folders among which its sources are. */
  sourcePaths: string[];
  /** Undefined if some of the code exists only as DEX. */
  jvmClassPath: string[] | undefined;
}

export function needsBuild({ classpath, src, dependency, gradle, maven }: InputOptions): boolean {
  return [classpath, src, dependency, gradle, maven].some((inputs) => inputs.length > 0);
}

export function coverageRequestOf({ coverageInclude, coverageExclude }: MeasureOptions): CoverageRequest {
  return { include: coverageInclude, exclude: coverageExclude };
}

export function hasInputs(options: InputOptions): boolean {
  return options.apk.length > 0 || needsBuild(options);
}

/** Its `options` are the given ones with the test settings of a Maven or Gradle build, for the rest of the run. */
export async function loadCode<Options extends Foldable>(
  options: Options & Pick<BuildRequest, 'probes'>,
  purpose: BuildRequest['purpose'],
  environment: Pick<RunEnvironment, 'emit' | 'signal' | 'trace' | 'outputs' | 'watch'>,
  deviceApiLevel = DEFAULT_MIN_API,
): Promise<Code & { options: Options & FromBuild }> {
  if (!hasInputs(options)) {
    throw new UserError(
      'there is no code to work on',
      'give --apk, --src, --classpath, --gradle or --maven, or write a config with: artrun init',
    );
  }
  const given = [...new Set(options.apk)].map(givenArchive);
  const prebuilt = given.map(({ path }) => path);
  if (!needsBuild(options)) {
    return { archives: await inspectArchives(given), prebuilt, sourcePaths: [], jvmClassPath: undefined, options };
  }

  const { buildInputs } = await import('../build/build-inputs.js');
  const built = await buildInputs({
    ...options,
    purpose,
    minApi: options.minApi ?? Math.min(deviceApiLevel, DEFAULT_MIN_API),
    outputs: environment.outputs,
    signal: environment.signal,
    compiler: environment.watch?.compiler,
    // The JVM's side loads the build's own class folders.
    editCompilers: options.compareJvm ? undefined : environment.watch?.editCompilers,
    editReach: environment.watch?.editReach,
    onProgress: (message, part) => environment.emit({ type: 'progress', message, ...(part && { part }) }),
    onNotice: (message) => environment.emit({ type: 'notice', message }),
    onCommand: environment.trace,
  });
  environment.watch?.onPaths(built.watchPaths);
  // The APKs come before the libraries that a build added, so that their own versions win.
  const [own, libraries] = [true, false].map((holds) =>
    built.archives.filter((archive) => archive.holdsTests === holds),
  );
  const archives = given.length === 0 ? built.archives : [...(own ?? []), ...given, ...(libraries ?? [])];
  const code = {
    archives: await inspectArchives(archives),
    jvmClassPath: built.jvmClassPath,
    instrumented: built.instrumented,
    prebuilt: [...prebuilt, ...built.prebuilt],
    sourcePaths: built.watchPaths,
  };
  const hasOwnMapping = (options.mapping ?? []).length > 0;
  for (const { mapping, symbols } of built.debugFiles) {
    // Only without --mapping, which may be a copy: a mapping that applied twice would change the lines twice.
    const mappings = [...(options.mapping ?? []), ...(hasOwnMapping ? [] : mapping.filter(existsSync))];
    options = { ...options, mapping: mappings, symbols: [...(options.symbols ?? []), ...symbols] };
  }
  if (built.tests.length + built.deviceTests.length === 0) return { ...code, options };

  const { withBuildSettings, withDeviceTestSettings } = await import('./vm-settings.js');
  const withArguments = withDeviceTestSettings(options, built.deviceTests);
  for (const message of withArguments.notices) environment.emit({ type: 'notice', message });
  if (built.tests.length === 0) return { ...code, options: withArguments.options };

  const { listProjectFiles } = await import('./project-files/listing.js');
  const listed = listProjectFiles(built.tests, environment.outputs);
  const folded = withBuildSettings(withArguments.options, built.tests, listed.files);
  for (const message of [...folded.notices, ...listed.notices]) environment.emit({ type: 'notice', message });
  return { ...code, options: folded.options };
}
