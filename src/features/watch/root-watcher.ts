import { unwatchFile, watchFile, type Stats } from 'node:fs';
import { statOf } from '../../build/files.js';
import { watchFolder, type FolderListener, type FolderWatch } from './folder-watch.js';

const POLL_MS = 100;

/**
 * Watches one input, which may be missing at first. The system's watches end when a clean build removes their folder,
 * so the input itself is polled, and a folder's content is watched anew each time that it is made.
 */
export class RootWatcher {
  readonly #root: string;
  readonly #listener: FolderListener;
  #content: FolderWatch | undefined;
  #stats: Stats | undefined;

  /** What has changed from `since` on is told too, as a build may have read it before the watch began. */
  constructor(root: string, since: number, listener: FolderListener) {
    [this.#root, this.#listener] = [root, listener];
    const stats = statOf(root);
    this.#watchContent(stats, since);
    if (stats?.isFile() && stats.ctimeMs > since) listener.onChange(root);
    watchFile(root, { interval: POLL_MS }, this.#onPoll);
  }

  async close(): Promise<void> {
    unwatchFile(this.#root, this.#onPoll);
    await this.#content?.close();
  }

  /** The stats of a missing file are all zero. */
  readonly #onPoll = (stats: Stats): void => {
    const isSame = stats.ino === (this.#stats?.ino ?? 0) && stats.birthtimeMs === (this.#stats?.birthtimeMs ?? 0);
    if (isSame && !stats.isFile()) return;
    this.#watchContent(stats, Infinity);
    void Promise.resolve(this.#content?.ready).then(() => this.#listener.onChange(this.#root));
  };

  #watchContent(stats: Stats | undefined, since: number): void {
    void this.#content?.close();
    this.#stats = stats;
    this.#content = stats?.isDirectory() ? watchFolder(this.#root, since, this.#listener) : undefined;
  }
}
