// --mapping for `artrun crash`.
import type { ToolRequest } from '../../build/request.js';
import { readMappingId } from '../../core/mapping-file.js';
import type { Findings, Warn } from '../../events/crash.js';
import { stacksOf, type Stack } from '../diagnose/stacks.js';
import { retraceWith } from './r8.js';
import { questionsOfCrash, questionsOfHang, restore } from './restore.js';

/** What R8 gives as every class's source file, since version 8.12 of the Android Gradle plugin. */
const MAP_ID = /^r8-map-id-(\w+)$/;

/** A report that is shown to be of another build is left as it is, since its names would come out wrong. */
export async function retraceFindings(
  { crashes, hangs }: Findings,
  mappings: string[],
  request: ToolRequest,
  warn: Warn,
): Promise<void> {
  const ids = await Promise.all(mappings.map(readMappingId));
  const strangers = new Set<string>();
  const fits = (stacks: Stack[]): boolean => {
    const named = stacks.flatMap(({ frames = [] }) => frames.flatMap(({ file = '' }) => MAP_ID.exec(file)?.[1] ?? []));
    const [first] = named;
    if (first === undefined || named.some((id) => ids.some((own) => id.startsWith(own ?? '')))) return true;
    strangers.add(first);
    return false;
  };
  const questions = [
    ...crashes.filter((crash) => fits(stacksOf(crash))).flatMap(questionsOfCrash),
    ...hangs.filter(({ threads }) => fits(threads)).flatMap(questionsOfHang),
  ];
  for (const id of strangers) warn(`the mapping is of another build than the trace, whose pg_map_id is ${id}`);
  await restore(questions, retraceWith(mappings, request));
}
