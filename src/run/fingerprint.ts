// What the shards of one run have in common, so that `artrun report` can tell when they are of different ones.
import { finishHash, hashValue, startHash } from '../core/hash.js';
import { withZip } from '../core/zip.js';
import type { InspectedArchive } from '../dex/archive.js';
import { cachedJson } from '../dex/cached-json.js';
import { selectingArguments } from '../plan/android/runner-arguments.js';
import { buildChoicesIn, type BuildChoices } from './build-choices.js';
import type { SelectionOptions } from './options.js';

const CODE = /^(classes\d*\.dex|lib\/.*\.so)$/;

export async function fingerprintOf(
  archives: InspectedArchive[],
  options: SelectionOptions & Partial<BuildChoices> & { runnerArg?: string[] },
): Promise<string> {
  const { suite, filter, exclude, tag, excludeTag } = options;
  const code: string[] = [];
  for (const archive of archives) if (archive.hasCode) code.push(await codeHashOf(archive));
  const selection = [
    suite,
    options.class,
    filter,
    exclude,
    tag,
    excludeTag,
    selectingArguments(options.runnerArg ?? []),
  ];
  return hashValue([code, ...selection, buildChoicesIn(options)]);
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
