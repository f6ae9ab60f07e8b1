import { existsSync, readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { isInside } from '../../build/files.js';
import { codeOf, messageOf } from '../../core/errors.js';
import { sleep } from '../../core/time.js';
import { withZip } from '../../core/zip.js';
import { RootWatcher } from './root-watcher.js';

/** An editor's save is several events, and chokidar drops those within 50 ms of the first. */
const QUIET_MS = 50;
const ARCHIVE_POLL_MS = 100;
/** After this long unchanged, an archive that still does not open is damaged rather than half-written. */
const ARCHIVE_PATIENCE_MS = 10_000;
const ARCHIVE = /\.(apk|jar|aar|zip|dex)$/i;
const HIDDEN_OR_BACKUP = /(^|[\\/])(\.|#[^\\/]*#$|node_modules($|[\\/]))|(~|___jb_\w+___)$/;
const DEX_SIZE_OFFSET = 32;
const ADVICE = new Map([
  ['ENOSPC', 'raise the limit with: sudo sysctl fs.inotify.max_user_watches=524288'],
  ['EMFILE', 'raise ulimit -n, and on Linux fs.inotify.max_user_instances'],
]);

const warnOnStderr = (message: string): void => void process.stderr.write(`warning: ${message}\n`);

/** Watches a run's inputs. */
export class Changes {
  readonly #outputs: string[];
  readonly #onChange: () => void;
  readonly #roots = new Map<string, RootWatcher>();
  readonly #changed = new Set<string>();
  readonly #onProblem: (message: string) => void;
  readonly #problems = new Set<string>();
  #lastChangeAt = 0;

  constructor(outputs: string[], onChange: () => void, onProblem = warnOnStderr) {
    [this.#outputs, this.#onChange, this.#onProblem] = [outputs, onChange, onProblem];
  }

  /** `since` is the time at which the run that reads them began. */
  add(roots: string[], since: number): void {
    for (const root of roots) {
      const isIgnored = (path: string): boolean =>
        HIDDEN_OR_BACKUP.test(relative(root, path)) ||
        this.#outputs.some((output) => isInside(output, path) && !isInside(output, root));
      const listener = { isIgnored, onChange: this.#note, onError: this.#warn };
      if (!this.#roots.has(root)) this.#roots.set(root, new RootWatcher(root, since, listener));
    }
  }

  /** Waits until the changes so far are complete, and forgets them. */
  async settle(signal: AbortSignal, onWaiting: (path: string) => void): Promise<void> {
    while (this.#quietMs < QUIET_MS && !signal.aborted) await sleep(QUIET_MS - this.#quietMs);
    for (const path of this.#changed) {
      const isInput = this.#roots.has(path) || existsSync(path);
      for (let polls = 0; isInput && ARCHIVE.test(path) && !signal.aborted; polls++) {
        await sleep(ARCHIVE_POLL_MS);
        if (this.#quietMs > ARCHIVE_PATIENCE_MS) break;
        if ((await isWhole(path)) && this.#quietMs > ARCHIVE_POLL_MS * 1.5) break;
        if (polls === 2) onWaiting(path);
      }
    }
    if (!signal.aborted) this.#changed.clear();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#roots.values()].map((watcher) => watcher.close()));
  }

  get #quietMs(): number {
    return performance.now() - this.#lastChangeAt;
  }

  readonly #warn = (error: unknown): void => {
    const code = codeOf(error) ?? messageOf(error);
    // A folder that vanishes while it is being looked at is a change like any other.
    if (code === 'ENOENT' || this.#problems.has(code)) return;
    this.#problems.add(code);
    const advice = ADVICE.get(code);
    this.#onProblem(`some files cannot be watched (${code}), so edits may go unnoticed${advice ? `; ${advice}` : ''}`);
  };

  readonly #note = (path: string): void => {
    this.#changed.add(path);
    this.#lastChangeAt = performance.now();
    this.#onChange();
  };
}

/** A zip's directory is written last, and a DEX file's header has its size. */
async function isWhole(path: string): Promise<boolean> {
  try {
    if (!path.endsWith('.dex')) return await withZip(path, path, () => true);
    const content = readFileSync(path);
    return content.length >= content.readUInt32LE(DEX_SIZE_OFFSET);
  } catch {
    return false;
  }
}
