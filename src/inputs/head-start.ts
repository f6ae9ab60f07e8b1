// Dexes a class path while Maven or Gradle still compiles. That only fills caches whose keys are contents, so a wrong
// guess or a failure costs time and nothing else: what the build answers in the end goes the usual way.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildArchives } from '../build/build-archives.js';
import { openEntries } from '../build/class-path/entries.js';
import { Dexer } from '../build/dex/dexer.js';
import type { Build } from '../build/request.js';
import { transformerClassPath } from '../build/shims/rewrite.js';
import { surveyOf } from '../build/shims/survey.js';
import { findD8 } from '../build/tools/d8.js';
import type { ToolResult } from '../build/tools/run-tool.js';
import { ApiLevel } from '../core/api-levels.js';
import { within } from '../core/time.js';

const POLL_MS = 100;
/** The build writes one for each part of a class path that it knows, with a path on each line. */
const ANNOUNCEMENT = /^ahead-.*\.txt$/;
/** Whether the tests use them shows only once those are compiled. */
const PRESUMED_LIBRARIES = ['Mockito', 'MockK'];

export async function withHeadStart(build: Build, folder: string, building: Promise<ToolResult>): Promise<ToolResult> {
  // Below that level a jar's DEX depends on the whole class path.
  if (build.minApi < ApiLevel.defaultMethods) return building;
  const [over, failed] = [new AbortController(), new AbortController()];
  const ended = building
    .then(({ ok }) => void (ok || failed.abort()), failed.abort.bind(failed))
    .then(() => over.abort());
  const quiet: Build = {
    ...build,
    src: [],
    classpath: [],
    dependency: [],
    isBesideBuild: true,
    signal: AbortSignal.any([failed.signal, ...(build.signal ? [build.signal] : [])]),
    // Each long step tells of itself first. One that has begun may finish, since its result is wanted.
    onProgress: () => over.signal.throwIfAborted(),
    onNotice: undefined,
  };
  const taken = new Set<string>();
  let hasTransformer = false;
  while (!over.signal.aborted) {
    const name = readdirSync(folder).find((each) => ANNOUNCEMENT.test(each) && !taken.has(each));
    if (name !== undefined) {
      taken.add(name);
      await dexAhead(quiet, join(folder, name)).catch(() => {});
    } else if (!hasTransformer && !build.compiler.isCold) {
      hasTransformer = true;
      await transformerClassPath({ ...quiet, signal: over.signal }).catch(() => {});
    } else await within(POLL_MS, ended);
  }
  return building;
}

async function dexAhead(build: Build, announcement: string): Promise<void> {
  const paths = readFileSync(announcement, 'utf8').split('\n');
  const entries = paths.filter(Boolean).map((path) => ({ path, holdsTests: false }));
  // First what needs no more than d8, since a test library's help may have to be fetched.
  const plain = [];
  for (const jar of await openEntries(entries)) if ((await surveyOf(jar)).holds.length === 0) plain.push(jar);
  await new Dexer(build, await findD8(build)).archivesOf(plain, []);
  const adapt = Promise.resolve.bind(Promise);
  await buildArchives(build, { entries, assertions: true, opened: new Map(), adapt, presumed: PRESUMED_LIBRARIES });
}
