// What the shards of one run have in common, so that `artrun report` can tell when they are of different ones.
import { finishHash, hashValue, startHash } from '../core/hash.js';
import { withZip } from '../core/zip.js';
import type { InspectedArchive } from '../dex/archive.js';
import { cachedJson } from '../dex/cached-json.js';
import { selectingArguments } from '../plan/android/runner-arguments.js';
import type { TestModule } from './feature.js';
import type { RunOptions } from './options.js';

const CODE = /^(classes\d*\.dex|lib\/.*\.so)$/;

export async function fingerprintOf(modules: TestModule[], options: RunOptions): Promise<string> {
  const { suite, filter, exclude, tag, excludeTag, mavenProfile, buildSettings } = options;
  const code: unknown[] = [];
  for (const { id, archives, options: own } of modules) {
    code.push(id, selectingArguments(own.runnerArg));
    for (const archive of archives) if (archive.hasCode) code.push(await codeHashOf(archive));
  }
  return hashValue([code, suite, options.class, filter, exclude, tag, excludeTag, mavenProfile, buildSettings]);
}

/** Each shard's machine may build the APK itself, with a signature and time stamps of its own, so only code counts. */
function codeHashOf({ path, label, hash, isRawDex }: InspectedArchive): Promise<string> {
  if (isRawDex) return Promise.resolve(hash);
  return cachedJson('code-hashes', hash, () =>
    withZip(path, label, async (zip) => {
      const ofCode = startHash();
      for (const name of zip.names.filter((each) => CODE.test(each)).sort()) ofCode.update(await zip.read(name));
      return finishHash(ofCode);
    }),
  );
}
