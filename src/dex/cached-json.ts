// Keeps what was worked out from DEX files in the host's cache, so that a repeated run reads none of them.
import { cachedValue } from '../core/cache.js';
import { hashValue } from '../core/hash.js';

/** Only a bundle has a build id. Without one, nothing tells that artrun's code has changed, so nothing is kept. */
export function cachedJson<T>(kind: string, inputs: unknown, compute: () => Promise<T>): Promise<T> {
  const buildId = process.env.ARTRUN_BUILD_ID;
  return buildId === undefined ? compute() : cachedValue(kind, hashValue([buildId, inputs]), compute);
}
