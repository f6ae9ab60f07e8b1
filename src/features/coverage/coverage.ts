// --coverage.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { classFilter } from './class-filter.js';
import { jacocoTools } from './jacoco.js';
import { writeKit, type Kit } from './coverage-data.js';
import { EXEC_FILE, writeReports } from './reports.js';
import { withScratchFolder } from '../../build/files.js';
import type { JavaRequest } from '../../build/request.js';
import { WarmCompiler } from '../../build/tools/warm-compiler.js';
import { messageOf, UserError } from '../../core/errors.js';
import { COVERAGE_KIT_FILE } from '../../events/log-format.js';
import type { Code } from '../../inputs/load-modules.js';
import type { RunEnvironment } from '../../session/environment.js';
import type { RunOptions } from '../../run/options.js';
import { shortfallsOf } from './minimum.js';
import type { Measure } from '../../run/measures/measure.js';
import { measuredCode } from './measured-code.js';

/** Without a name, the agent would look up the device's, which can take seconds. */
const AGENT_PROPERTIES = ['jacoco-agent.output=none', 'jacoco-agent.sessionid=artrun'];

/** Whatever is missing is an error now, before any test has run. */
export async function coverage(
  folder: string,
  { code, options }: { code: Code; options: RunOptions },
  { emit, signal, trace, watch, projectFolder, pathInRun }: RunEnvironment,
): Promise<Measure> {
  const kit: Kit = { ...(await measuredCode(code, options, projectFolder)), data: [] };
  const notice = (message: string): void => emit({ type: 'notice', message });
  for (const pattern of options.coverageInclude) {
    const matches = classFilter({ include: [pattern], exclude: [] });
    if (!kit.classes.some(([path]) => matches(path))) notice(`--coverage-include ${pattern} adds no class`);
  }
  if (options.coverageClasses.length > 0 && code.instrumented?.size) {
    notice('--coverage-classes is not used: it names the class files of an instrumented APK');
  }
  if (kit.sources.length === 0) notice('coverage found no sources for its pages: name them with --coverage-sources');
  const compiler = watch?.compiler ?? new WarmCompiler();
  const close = (): Promise<void> => (watch ? Promise.resolve() : compiler.close());
  const onProgress = (message: string): void => emit({ type: 'progress', message });
  const request: JavaRequest = { compiler, signal, onProgress, onCommand: trace };
  await jacocoTools(request).catch((error: Error) => close().then(() => Promise.reject(error)));
  const title = basename(projectFolder);
  if (compiler.isCold) void warmUp(request, kit).catch(() => {}); // Whatever is wrong, the report will say.
  return {
    kind: 'exec',
    properties: AGENT_PROPERTIES,
    receive: async (content) => void kit.data.push(await buffer(Readable.from(content))),
    close,
    async conclude() {
      if (signal.aborted) return (notice('a run that ends early has no coverage'), {});
      onProgress('writing the coverage reports');
      const report = await writeReports(request, kit, { folder, title });
      const file = pathInRun(COVERAGE_KIT_FILE);
      await writeKit(file, { ...kit, data: [readFileSync(join(folder, EXEC_FILE))] }).catch((error: unknown) => {
        throw new UserError(`cannot write ${file} (${messageOf(error)})`, 'give --out a writable folder with room');
      });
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
function warmUp(request: JavaRequest, { classes, sources }: Kit): Promise<unknown> {
  const sample = { data: [], classes: classes.slice(0, 20), sources: sources.slice(0, 20) };
  return withScratchFolder((folder) => writeReports(request, sample, { folder, title: '' }));
}
