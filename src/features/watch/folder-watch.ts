// Watches the content of a folder, in the way that suits the system.
import { readdirSync, watch as watchTree } from 'node:fs';
import { join } from 'node:path';
import { watch } from 'chokidar';
import { statOf } from '../../build/files.js';

export interface FolderListener {
  isIgnored: (path: string) => boolean;
  onChange: (path: string) => void;
  onError: (error: unknown) => void;
}

export interface FolderWatch {
  ready: Promise<void>;
  close(): Promise<void> | void;
}

/** A file that has changed after `since` is told too. */
export type WatchFolder = (folder: string, since: number, listener: FolderListener) => FolderWatch;

/** With a watch for each file and folder, which is all that Linux offers. */
export const watchEachFile: WatchFolder = (folder, since, listener) => {
  const { isIgnored, onChange, onError } = listener;
  let isScanning = true;
  const watcher = watch(folder, { atomic: false, ignored: isIgnored })
    .on('error', onError)
    .on('all', (event, path) => {
      if (event !== 'addDir' && !isScanning) onChange(path);
      else if (event === 'unlink' || event === 'unlinkDir') onChange(path);
    });
  const ready = new Promise<void>((resolve) => watcher.once('ready', () => resolve())).then(() => {
    isScanning = false;
    // chokidar looks at a file before it watches it, and would miss a save between the two.
    if (since < Infinity) tellNewFiles(folder, since, listener);
  });
  return { ready: ready.catch(onError), close: () => watcher.close() };
};

/** With one watch. On macOS one for each file takes a descriptor each, and past some 10,000 no process can start. */
export const watchWholeTree: WatchFolder = (folder, since, listener) => {
  const { isIgnored, onChange, onError } = listener;
  const startedAt = Math.min(since, Date.now());
  const onEvent = (event: string, name: string | null): void => {
    const path = join(folder, name ?? '');
    if (isIgnored(path)) return;
    try {
      const stats = statOf(path);
      const isMoved = stats === undefined || name === null || (event === 'rename' && stats.ctimeMs > startedAt);
      if (isMoved) onChange(path);
      // Windows also tells of a file that was only read, and macOS of what happened just before the watch began.
      else if (stats.isFile()) tellNewFiles(path, startedAt, listener);
    } catch (error) {
      onError(error);
    }
  };
  let watcher: ReturnType<typeof watchTree> | undefined;
  try {
    watcher = watchTree(folder, { recursive: true }, onEvent).on('error', onError);
    if (since < Infinity) tellNewFiles(folder, since, listener);
  } catch (error) {
    onError(error);
  }
  return { ready: Promise.resolve(), close: () => watcher?.close() };
};

function tellNewFiles(path: string, since: number, listener: FolderListener, above: number[] = []): void {
  const stats = listener.isIgnored(path) ? undefined : statOf(path);
  if (stats?.isFile() && stats.ctimeMs > since) listener.onChange(path);
  if (!stats?.isDirectory() || above.includes(stats.ino)) return;
  for (const name of readdirSync(path)) tellNewFiles(join(path, name), since, listener, [...above, stats.ino]);
}

export const watchFolder = ['darwin', 'win32'].includes(process.platform) ? watchWholeTree : watchEachFile;
