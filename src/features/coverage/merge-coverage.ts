// `artrun report --coverage`.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { dottedName, firstLines } from './jacoco.js';
import { readKit, type Kit } from './coverage-data.js';
import { claimCoverageFolder, writeReports } from './reports.js';
import { labelOf } from '../../build/files.js';
import { WarmCompiler } from '../../build/tools/warm-compiler.js';
import { UserError } from '../../core/errors.js';
import { COVERAGE_KIT_FILE } from '../../events/log-format.js';
import type { Coverage } from '../../events/measured.js';
import { groupBy } from '../../plan/collections.js';
import { shortfallsOf } from './minimum.js';

/** `runs` are the folders of saved runs. */
export async function mergeCoverage(
  runs: string[],
  { folder, title, minimums }: { folder: string; title: string; minimums: string[] },
  onProgress: (message: string) => void,
): Promise<Coverage> {
  const kits: Kit[] = [];
  for (const run of runs) {
    const file = join(run, COVERAGE_KIT_FILE);
    if (!existsSync(file)) {
      throw new UserError(`the run in ${labelOf(run)} has no coverage`, 'run each shard with --coverage, to its end');
    }
    kits.push(await readKit(file));
  }
  claimCoverageFolder(folder);
  const kit = joined(kits);
  const compiler = new WarmCompiler();
  try {
    const report = await writeReports({ compiler, onProgress }, kit, { folder, title });
    return { ...report, shortfalls: shortfallsOf(report.total, minimums) };
  } finally {
    await compiler.close();
  }
}

/** Shards hold the same classes, while the runs of different modules add up. */
function joined(kits: Kit[]): Kit {
  const classes = new Map<string, Kit['classes']>();
  const clashes = new Set<string>();
  for (const [path, copies] of kits.flatMap((kit) => [...groupBy(kit.classes, ([name]) => name)])) {
    const known = classes.get(path);
    if (known === undefined) classes.set(path, copies);
    else if (!copies.every(([, bytes]) => known.some(([, other]) => other.equals(bytes))))
      clashes.add(dottedName(path));
  }
  if (clashes.size > 0) {
    throw new UserError(
      `the runs have different classes of one name, so their coverage cannot be merged:\n${firstLines([...clashes])}`,
      'merge runs of one build and variant, or leave these classes out of the runs with --coverage-exclude',
    );
  }
  return {
    data: kits.flatMap(({ data }) => data),
    classes: [...classes.values()].flat(),
    sources: [...new Map(kits.flatMap(({ sources }) => sources).map((source) => [source[0], source])).values()],
  };
}
