// --coverage.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { classFilter } from './class-filter.js';
import { jacocoTools } from './jacoco.js';
import { joinCoverage, writeCoverageData, type CoverageData } from './coverage-data.js';
import { claimCoverageFolder, EXEC_FILE, writeReports } from './reports.js';
import { withScratchFolder } from '../../build/files.js';
import type { JavaRequest } from '../../build/request.js';
import { WarmCompiler } from '../../build/tools/warm-compiler.js';
import { messageOf, UserError } from '../../core/errors.js';
import { COVERAGE_DATA_FILE } from '../../events/log-format.js';
import type { RunEnvironment } from '../../session/environment.js';
import type { Feature } from '../../run/feature.js';
import type { FeatureOptions } from '../options.js';
import { instrument } from './instrument.js';
import { patternsOf } from './options.js';
import { shortfallsOf } from './minimum.js';
import { measuredCode } from './measured-code.js';

/** Without a name, the agent would look up the device's, which can take seconds. */
const AGENT_PROPERTIES = ['jacoco-agent.output=none', 'jacoco-agent.sessionid=artrun'];

/** `kept` outlives the run. */
export function coverage(
  folder: string,
  options: FeatureOptions,
  environment: RunEnvironment,
  kept?: WarmCompiler,
): Feature {
  const { emit, signal, trace, projectFolder, pathInRun } = environment;
  // Before the build, so that a run that fails there leaves no earlier report.
  claimCoverageFolder(folder);
  const notice = (message: string): void => emit({ type: 'notice', message });
  const onProgress = (message: string): void => emit({ type: 'progress', message });
  const compiler = kept ?? new WarmCompiler();
  const request: JavaRequest = { compiler, signal, onProgress, onCommand: trace };
  const title = basename(projectFolder);
  const instrumented: CoverageData[] = [];
  const measured: CoverageData = { classes: [], sources: [], data: [] };
  return {
    compiler,
    wantsProbes: true,
    async adapt(given, origins, build) {
      const { jars, classes } = await instrument(build, given, { ...origins, sources: build.src }, patternsOf(options));
      instrumented.push({ classes: [...classes], sources: [], data: [] });
      return jars;
    },
    async onBuilt(modules) {
      const built = joinCoverage(instrumented, 'modules').classes;
      Object.assign(measured, await measuredCode(modules, built, options, projectFolder));
      for (const pattern of options.coverageInclude) {
        const matches = classFilter({ include: [pattern], exclude: [] });
        if (!measured.classes.some(([path]) => matches(path))) notice(`--coverage-include ${pattern} adds no class`);
      }
      if (options.coverageClasses.length > 0 && built.length > 0) {
        notice('--coverage-classes is not used: it names the class files of an instrumented APK');
      }
      if (measured.sources.length === 0)
        notice('coverage found no sources for its pages: name them with --coverage-sources');
      await jacocoTools(request);
      void warmUp(request, measured).catch(() => {}); // Whatever is wrong, the report will say.
    },
    collector: {
      kind: 'exec',
      properties: AGENT_PROPERTIES,
      savesAtEnd: true,
      receive: async (content) => void measured.data.push(await buffer(Readable.from(content))),
    },
    close: kept ? undefined : () => compiler.close(),
    async conclude() {
      if (signal.aborted) return (notice('a run that ends early has no coverage'), {});
      onProgress('writing the coverage reports');
      const report = await writeReports(request, measured, { folder, title });
      const file = pathInRun(COVERAGE_DATA_FILE);
      await writeCoverageData(file, { ...measured, data: [readFileSync(join(folder, EXEC_FILE))] }).catch(
        (error: unknown) => {
          throw new UserError(`cannot write ${file} (${messageOf(error)})`, 'give --out a writable folder with room');
        },
      );
      const { shard = '1/1', coverageMin } = options;
      if (coverageMin.length === 0 || shard.endsWith('/1')) {
        return { coverage: { ...report, shortfalls: shortfallsOf(report.total, coverageMin) } };
      }
      notice('--coverage-min is judged for all shards at once, by artrun report --coverage');
      return { coverage: { ...report, shortfalls: [], pendingMinimums: coverageMin } };
    },
  };
}

/** While the tests run, the JVM starts and loads JaCoCo. */
function warmUp(request: JavaRequest, { classes, sources }: CoverageData): Promise<unknown> {
  const sample = { data: [], classes: classes.slice(0, 20), sources: sources.slice(0, 20) };
  return withScratchFolder((folder) => writeReports(request, sample, { folder, title: '' }));
}
