// The device's cache, which is never the truth. An entry is a folder that is named by a hash. Its manifest holds the
// size and change time of each file, and an entry that differs from its manifest counts as absent.
import { DeviceFileError, pushFile, type Content } from '../adb/files.js';
import { DeviceError } from '../core/errors.js';
import { DEVICE_CACHE, DEVICE_HOME, DEVICE_RUNS, type DeviceSession } from './session.js';

const MAX_CACHE_KB = 1024 * 1024;
const MAX_ENTRIES = 500;
const PARALLEL_PUSHES = 4;
const FULL_DISK = /No space left|quota exceeded/i;

export interface CacheEntry {
  name: string;
  /** Calls `put` for each of its files. */
  fill(put: (file: string, content: Content) => Promise<void>): Promise<void>;
  /** Set by `fill` if what it sent is not what the name stands for. That serves one run, and is not kept. */
  isMisnamed?: boolean;
  /** Only the shell user may read it. */
  isPrivate?: boolean;
}

/**
 * Shell functions, for use in the folder that holds the entries. One `stat` serves any number of entries, since each
 * process costs a phone about 10 ms. The bookkeeping files have no dot in their names, and a manifest ends in one.
 */
export const MANIFEST_FUNCTIONS = `stamps() {
  local e files=; for e; do files="$files $e/*.* $e/oat/*/*"; done; TZ=UTC stat -c '%n %s %z' $files 2>/dev/null; echo .
}
seal() { stamps $1 >$1/manifest && echo >$1/used; }
intact() {
  local e listed all="$(stamps "$@")"
  for e; do
    [ -f $e/used -a -f $e/manifest -a -r $e/manifest ] && listed=$(<$e/manifest) &&
      [[ $listed = $e/*. && $all = *"\${listed%.}"* ]] && echo $e
  done
}`;

export interface Claim {
  /** The entries that the device has whole. */
  present: Set<string>;
  /** Whether the cache has the entry, or can take it. */
  isKept: (name: string) => boolean;
  /** In the cache, or else in the run's own folder. */
  folderOf: (name: string) => string;
  /** Has the entry stay in the run's own folder. */
  keepOut: (name: string) => void;
}

export function entryPath(name: string): string {
  return `${DEVICE_CACHE}/${name}`;
}

/** Makes the run's folders, and claims the named entries for the length of the run, so that no other run evicts them. */
export async function claimEntries(session: DeviceSession, folders: string[], names: string[]): Promise<Claim> {
  const script = `${MANIFEST_FUNCTIONS}
set -- ${names.join(' ')}; mkdir -p ${DEVICE_CACHE} ${folders.join(' ')} 2>/dev/null
{ [ -d ${folders.join(' -a -d ')} ] || mkdir -p ${folders.join(' ')}; } && echo "$@" >>${session.folder}/claims &&
  echo claimed && cd ${DEVICE_CACHE} && {
  for e in $(intact "$@"); do echo has $e; echo >$e/used; done
  for e; do [ -d $e -a -w $e ] || [ ! -d $e -a -w . ] && echo takes $e; done
}`;
  let answer = await session.ask(script);
  if (!answer.startsWith('claimed\n')) {
    await trimDeviceCache(session, 0, names);
    answer = await session.ask(script);
  }
  if (!answer.startsWith('claimed\n')) throw cannotWrite(session, answer.trim());
  const lines = new Set(answer.split('\n'));
  const isKept = (name: string): boolean => lines.has(`has ${name}`) || lines.has(`takes ${name}`);
  return {
    present: new Set(names.filter((name) => lines.has(`has ${name}`))),
    isKept,
    folderOf: (name) => (isKept(name) ? entryPath(name) : draftPath(session, name)),
    keepOut: (name) => void lines.delete(`takes ${name}`),
  };
}

/** Two modules may push one entry at the same time. */
let drafts = 0;

function draftPath(session: DeviceSession, name: string): string {
  return `${session.folder}/${name}`;
}

export async function addEntries(session: DeviceSession, claim: Claim, entries: CacheEntry[]): Promise<void> {
  const waiting = entries.values();
  const addAll = async (): Promise<void> => {
    for (const entry of waiting) await addEntry(session, claim, entry);
  };
  await Promise.all(Array.from({ length: PARALLEL_PUSHES }, addAll));
}

/** Each file lands by rename, over any that is there, so a run that is using the entry never finds one gone or half. */
async function addEntry(session: DeviceSession, claim: Claim, entry: CacheEntry, mayRetry = true): Promise<void> {
  const { name } = entry;
  const draft = `${draftPath(session, name)}.${++drafts}`;
  try {
    // adbd gives everyone the rights of a file's owner.
    if (entry.isPrivate) await session.ask(`mkdir -m 700 -p ${draft}`);
    await entry.fill((file, content) => pushFile(session.device, content, `${draft}/${file}`, 0o444));
    if (entry.isMisnamed) claim.keepOut(name);
    if (!claim.isKept(name)) return void (await session.ask(`mv ${draft} ${draftPath(session, name)}`));
    const answer = await session.ask(`${MANIFEST_FUNCTIONS}
cd ${DEVICE_CACHE} &&
  if mkdir -p ${name} && ${entry.isPrivate ? `chmod 700 ${name} && ` : ''} mv -f ${draft}/* ${name}/; then seal ${name}; echo landed; else rm -rf ${name}; fi`);
    if (!answer.endsWith('landed\n')) throw new DeviceFileError(answer.trim());
  } catch (error) {
    if (!(error instanceof DeviceFileError)) throw error;
    if (!mayRetry) throw cannotWrite(session, error.message);
    await session.ask(`rm -rf ${draft}`);
    if (FULL_DISK.test(error.message)) await trimDeviceCache(session, 0);
    await addEntry(session, claim, entry, false);
  }
}

export function cannotWrite({ device }: DeviceSession, cause: string): DeviceError {
  return FULL_DISK.test(cause)
    ? new DeviceError(
        `the disk of ${device.serial} is full`,
        'free some space on /data; artrun doctor shows how much is left',
      )
    : new DeviceError(
        `cannot write to ${DEVICE_HOME} on ${device.serial}: ${cause}`,
        'remove that folder, as root if root made it',
      );
}

/**
 * Evicts the least recently used entries that no live run has claimed, and the folders of runs that a reboot cut off.
 * Returns the kilobytes freed.
 */
export async function trimDeviceCache(
  session: DeviceSession,
  maxKilobytes = MAX_CACHE_KB,
  spared: string[] = [],
): Promise<number> {
  const answer = await session.ask(
    `cd ${DEVICE_RUNS} && for r in [0-9]*; do [ -d /proc/$r ] || rm -rf "$r"; done; cat ${DEVICE_RUNS}/*/claims
    echo %; cd ${DEVICE_CACHE} && { du -sk *; echo %; ls -t */used; }`,
  );
  const [claims = '', sizes = '', byAge = ''] = answer.split('%\n');
  const claimed = new Set([...spared, ...claims.split(/\s+/)]);
  const rank = new Map(byAge.split('\n').map((path, index) => [path.split('/')[0], index]));
  const entries = [...sizes.matchAll(/^(\d+)\s+([\w.-]+)$/gm)]
    .map(([, size, name = '']) => ({ name, kilobytes: Number(size) }))
    .sort((a, b) => (rank.get(a.name) ?? rank.size) - (rank.get(b.name) ?? rank.size));
  let total = 0;
  const evicted = entries.filter(({ name, kilobytes }, index) => {
    total += kilobytes;
    return (total > maxKilobytes || index >= MAX_ENTRIES) && !claimed.has(name);
  });
  if (evicted.length > 0) {
    // Without its `used` file an entry counts as absent, so a removal that is cut short leaves nothing half there.
    const names = evicted.map(({ name }) => name);
    await session.ask(
      `cd ${DEVICE_CACHE} && rm -f ${names.map((name) => `${name}/used`).join(' ')} && rm -rf ${names.join(' ')}`,
    );
  }
  return evicted.reduce((sum, { kilobytes }) => sum + kilobytes, 0);
}
