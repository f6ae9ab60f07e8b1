// The way in to planning. A repeated run loads neither the planner nor the DEX reader.
import { cachedJson } from '../dex/cached-json.js';
import type { MaybeReadArchive } from '../dex/read-archive.js';
import type { Plan, PlanRequest } from './plan.js';

/** `beforePlanning` is called only if the cache lacks the plan. */
export function loadPlan(
  archives: MaybeReadArchive[],
  request: PlanRequest,
  beforePlanning?: () => Promise<void>,
): Promise<Plan> {
  const identities = archives.map(({ hash, label, holdsTests, isOwn }) => [hash, label, holdsTests, isOwn]);
  return cachedJson('plans', [identities, request], async () => {
    const [, { makePlan }] = await Promise.all([beforePlanning?.(), import('./planner.js')]);
    return makePlan(archives, request);
  });
}
