// What the shards of one run have in common, so that `artrun report` can tell when they are of different ones.
import { finishHash, hashFile, hashValue, startHash } from '../core/hash.js';
import { unlessGone } from '../core/project-files.js';
import { withZip } from '../core/zip.js';
import { pushedFiles, type Transfer } from '../device/transfer.js';
import type { InspectedArchive } from '../dex/archive.js';
import { cachedJson } from '../dex/cached-json.js';
import { FINGERPRINT_PARTS } from '../events/log-format.js';
import { lastingFiles } from '../inputs/project-files/lasting-files.js';
import type { TestModule } from './feature.js';
import type { RunOptions } from './options.js';

const CODE = /^(classes\d*\.dex|lib\/.*\.so)$/;
/** Each shard's machine may build for itself, with a signature and time stamps of its own. */
const OF_ONE_BUILD =
  /(^|\/)(META-INF\/([^/]+\.(MF|SF|RSA|DSA|EC)|maven\/.*|build-info\.properties|version-control-info\..*)|git\.properties)$/;
const SELECTION = ['suite', 'class', 'filter', 'exclude', 'tag', 'excludeTag', 'mavenProfile'] as const;
const SETTINGS = [
  ...['buildSettings', 'define', 'env', 'vmArg', 'runnerArg', 'launcher', 'mode', 'checkJni', 'heap', 'stackSize'],
  ...['abi', 'runner', 'instrument', 'instrumentNeeded', 'timeout', 'retries', 'failOnFlaky', 'repeat', 'isolate'],
] as (keyof RunOptions)[];

export async function fingerprintOf(modules: TestModule[], pushes: Transfer[]): Promise<string> {
  const archives: string[][] = [];
  for (const archive of modules.flatMap((module) => module.archives)) archives.push(await contentOf(archive));
  const files = [
    ...(await lastingFiles(modules.flatMap((module) => module.files ?? []))),
    ...pushedFiles(pushes).flatMap(({ source, target, stats }) =>
      stats.isFile() ? { path: source, name: target } : [],
    ),
  ].filter(({ name }) => !OF_ONE_BUILD.test(name));
  const valuesOf = (keys: readonly (keyof RunOptions)[]): unknown[] =>
    modules.map(({ id, options }) => [id, keys.map((key) => options[key])]);
  const parts: Record<(typeof FINGERPRINT_PARTS)[number], unknown> = {
    code: archives.map(([code]) => code).filter(Boolean),
    selection: valuesOf(SELECTION),
    resources: archives.map(([, resources]) => resources).filter(Boolean),
    files: files.map(({ name, path }) => `${name} ${unlessGone(() => hashFile(path))}`).sort(),
    settings: valuesOf(SETTINGS),
  };
  return FINGERPRINT_PARTS.map((part) => hashValue(parts[part]).slice(0, 16)).join('-');
}

/** The hashes of its code and of its resources; empty for what it lacks. */
function contentOf({ path, label, hash, isRawDex }: InspectedArchive): Promise<string[]> {
  if (isRawDex) return Promise.resolve([hash]);
  return cachedJson('content-hashes', hash, () =>
    withZip(path, label, async (zip) => {
      const hashOf = async (isCode: boolean): Promise<string> => {
        const names = zip.names.filter((name) => CODE.test(name) === isCode && !OF_ONE_BUILD.test(name)).sort();
        const all = startHash();
        for (const name of names) all.update(`${name}\0`).update(await zip.read(name));
        return names.length > 0 ? finishHash(all) : '';
      };
      return [await hashOf(true), await hashOf(false)];
    }),
  );
}
