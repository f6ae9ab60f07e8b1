import { existsSync, readFileSync } from 'node:fs';
import { basename, relative } from 'node:path';
import { foldersUpFrom, isInside, labelOf } from '../../build/files.js';
import { codeOf, messageOf } from '../../core/errors.js';
import type { ProjectFiles } from '../../core/project-files.js';
import { sleep } from '../../core/time.js';
import { withZip } from '../../core/zip.js';
import { RootWatcher } from './root-watcher.js';

/** An editor's save is several events, and chokidar drops those within 50 ms of the first. */
const QUIET_MS = 50;
const ARCHIVE_POLL_MS = 100;
/** After this long unchanged, an archive that still does not open is damaged rather than half-written. */
const ARCHIVE_PATIENCE_MS = 10_000;
const ARCHIVE = /\.(apk|jar|aar|zip|dex)$/i;
const HIDDEN = /(^|[\\/])(\.|node_modules($|[\\/]))/;
const BACKUP = /(^|[\\/])(\.#[^\\/]*|#[^\\/]*#|\.DS_Store)$|(~|___jb_\w+___|\.sw[a-p])$/;
/** A file that changes during so many runs in a row, or this soon after, is written by them, as their log is. */
const ECHO = { runs: 2, lagMs: 300 };
const DEX_SIZE_OFFSET = 32;
const ADVICE = new Map([
  ['ENOSPC', 'raise the limit with: sudo sysctl fs.inotify.max_user_watches=524288'],
  ['EMFILE', 'raise ulimit -n, and on Linux fs.inotify.max_user_instances'],
]);

const warnOnStderr = (message: string): void => void process.stderr.write(`warning: ${message}\n`);

/** Watches a run's inputs. */
export class Changes {
  /** For whoever builds, who clears it. */
  readonly sinceBuild = new Set<string>();
  readonly #outputs: string[];
  readonly #onChange: () => void;
  readonly #roots = new Map<string, RootWatcher>();
  readonly #changed = new Set<string>();
  readonly #onProblem: (message: string) => void;
  readonly #problems = new Set<string>();
  /** The project's files that changed during this run, and during how many before it. */
  readonly #touched = new Set<string>();
  readonly #echoes = new Map<string, number>();
  #unwatched = new Set<string>();
  #startedAt = Date.now();
  #endedAt = Infinity;
  #lastChangeAt = 0;

  constructor(outputs: string[], onChange: () => void, onProblem = warnOnStderr) {
    [this.#outputs, this.#onChange, this.#onProblem] = [outputs, onChange, onProblem];
  }

  /** What changes from now on may be missed by the run, and is told even if it is watched only later. */
  startRun(): void {
    this.#startedAt = Date.now();
    this.#endedAt = Infinity;
    for (const path of this.#echoes.keys()) if (!this.#touched.has(path)) this.#echoes.delete(path);
    for (const path of this.#touched) this.#echoes.set(path, (this.#echoes.get(path) ?? 0) + 1);
    this.#touched.clear();
  }

  endRun(): void {
    this.#endedAt = Date.now();
  }

  add(roots: string[]): void {
    for (const root of roots) {
      this.#watch(root, root, (path) => HIDDEN.test(relative(root, path)), this.#note);
    }
  }

  /** All that the tests are sent. */
  addProject({ roots, unwatched }: ProjectFiles): void {
    this.#unwatched = new Set(unwatched);
    const isUnsent = (path: string): boolean =>
      foldersUpFrom(path).some(
        (each) => this.#unwatched.has(each) || this.#roots.has(each) || basename(each) === '.artrun',
      );
    for (const { path } of roots) this.#watch(`files of ${path}`, path, isUnsent, this.#noteData);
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

  #watch(key: string, root: string, skips: (path: string) => boolean, onChange: (path: string) => void): void {
    const isIgnored = (path: string): boolean =>
      skips(path) ||
      BACKUP.test(path) ||
      this.#outputs.some((output) => isInside(output, path) && !isInside(output, root));
    const listener = { isIgnored, onChange, onError: this.#warn };
    if (!this.#roots.has(key)) this.#roots.set(key, new RootWatcher(root, this.#startedAt, listener));
  }

  readonly #noteData = (path: string): void => {
    const isDuringRun = Date.now() < this.#endedAt + ECHO.lagMs;
    const isFirstInRun = !this.#touched.has(path);
    const runs = this.#echoes.get(path) ?? 0;
    if (isDuringRun) this.#touched.add(path);
    if (!isDuringRun || runs < ECHO.runs) return this.#note(path);
    if (runs === ECHO.runs && isFirstInRun)
      this.#onProblem(`${labelOf(path)} changes during every run, so that starts no other`);
  };

  readonly #note = (path: string): void => {
    this.sinceBuild.add(path);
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
