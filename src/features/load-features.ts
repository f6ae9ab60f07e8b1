// The features that a run's options ask for. Each loads only then.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Feature } from '../run/feature.js';
import type { RunContext } from '../run/steps/context.js';
import { checkMinimums } from './coverage/options.js';
import { KNOWN_FILE } from './known-failures/options.js';
import type { FeatureOptions } from './options.js';

/** In the order in which they conclude. `watch` outlives the run. */
export async function loadFeatures(options: FeatureOptions, context: RunContext, watch?: Feature): Promise<Feature[]> {
  const features = watch ? [watch] : [];
  if (options.mapping.length + options.gradle.length > 0) {
    features.push((await import('./retrace/retrace.js')).retracing(context));
  }
  if (options.heapDump) features.push((await import('./heap-dump/heap-dump.js')).heapDumps(context));
  if (options.profile) features.push((await import('./profile/profile.js')).profiler(context));
  checkMinimums(options);
  if (options.coverage !== undefined) {
    const { coverage } = await import('./coverage/coverage.js');
    features.push(coverage(options.coverage, options, context, watch?.compiler));
  }
  if (options.compareJvm) features.push((await import('./compare-jvm/compare-jvm.js')).compareWithJvm(context));
  const knownFile = options.knownFile ?? join(context.projectFolder, KNOWN_FILE);
  const hasKnown = options.known && (options.knownFile !== undefined || existsSync(knownFile));
  // Whoever debugs a test wants to see it fail.
  if ((hasKnown || options.updateKnown) && !context.debugger) {
    features.push((await import('./known-failures/known-failures.js')).knownFailures(knownFile, options, context));
  }
  return features;
}
