// `artrun report --coverage`.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { joinCoverage, readCoverageData, type CoverageData } from './coverage-data.js';
import { claimCoverageFolder, writeReports } from './reports.js';
import { labelOf } from '../../build/files.js';
import { WarmCompiler } from '../../build/tools/warm-compiler.js';
import { UserError } from '../../core/errors.js';
import { COVERAGE_DATA_FILE } from '../../events/log-format.js';
import type { Coverage } from '../../events/measured.js';
import { shortfallsOf } from './minimum.js';

/** `runs` are the folders of saved runs. */
export async function mergeCoverage(
  runs: string[],
  { folder, title, minimums }: { folder: string; title: string; minimums: string[] },
  onProgress: (message: string) => void,
): Promise<Coverage> {
  const all: CoverageData[] = [];
  for (const run of runs) {
    const file = join(run, COVERAGE_DATA_FILE);
    if (!existsSync(file)) {
      throw new UserError(`the run in ${labelOf(run)} has no coverage`, 'run each shard with --coverage, to its end');
    }
    all.push(await readCoverageData(file));
  }
  claimCoverageFolder(folder);
  const measured = joinCoverage(all, 'runs');
  const compiler = new WarmCompiler();
  try {
    const report = await writeReports({ compiler, onProgress }, measured, { folder, title });
    return { ...report, shortfalls: shortfallsOf(report.total, minimums) };
  } finally {
    await compiler.close();
  }
}
