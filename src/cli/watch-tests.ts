// `artrun test --watch`: a run whenever an input changes or a key asks for one.
import { ExitStatus, UserError } from '../core/errors.js';
import { interruption } from '../core/stop.js';
import { deferred } from '../core/time.js';
import type { Console } from '../report/terminal/console.js';
import { shortPath } from '../report/terminal/problem.js';
import { visibleMessage } from '../report/visible-text.js';
import { hasInputs, needsBuild } from '../inputs/options.js';
import { Watch } from '../features/watch/watch.js';
import { outputsOf } from './saved-test-run.js';
import { testOnConsole } from './test-on-console.js';
import { errorText } from './error-text.js';
import type { Options } from './option-table.js';
import type { Settings } from './settings.js';
import { Changes } from '../features/watch/changes.js';
import { givenPaths, likelyProjectPaths, pulledPaths } from '../features/watch/input-paths.js';
import { KEYS_HELP, readKeys, type Request } from '../features/watch/keys.js';

export async function watchTests(settings: Settings, console: Console, signal: AbortSignal): Promise<number> {
  const { options } = settings;
  if (!hasInputs(options)) return testOnConsole(settings, console, { signal }); // Which says so.
  let narrowing: Partial<Options> = {};
  let exitStatus: number | undefined;
  let wake = deferred();
  let run: AbortController | undefined;
  const onRequest = (request: Request): void => {
    if (request.type === 'quit' || request.type === 'interrupt') {
      exitStatus = request.type === 'quit' ? ExitStatus.passed : ExitStatus.interrupted;
    } else if (request.type === 'all') narrowing = { lastFailed: false };
    else if (request.type === 'failed') narrowing = { ...narrowing, lastFailed: true };
    else if (request.type === 'filter') narrowing = filterBy(request.pattern);
    run?.abort(interruption());
    wake.resolve();
  };
  signal.addEventListener('abort', () => onRequest({ type: 'interrupt' }));
  let isTesting = false;
  let isBuilt = false;
  // A build is left to finish, since it may be what writes the file.
  const written = [...outputsOf(options), ...pulledPaths(options)];
  const changes = new Changes(written, () => (isTesting ? onRequest({ type: 'again' }) : wake.resolve()));
  changes.add(givenPaths(options));
  // The JVM's side loads the build's own class folders.
  const watch = new Watch(changes, !options.compareJvm, () => (isBuilt = isTesting = true));
  const stopKeys = readKeys(console, onRequest);
  try {
    while (exitStatus === undefined) {
      run = new AbortController();
      await changes.settle(run.signal, (path) =>
        console.error(visibleMessage(`waiting until ${shortPath(path)} is written`)),
      );
      if (run.signal.aborted) continue;
      wake = deferred();
      changes.startRun();
      isTesting = !needsBuild(options);
      try {
        await testOnConsole({ ...settings, options: { ...options, ...narrowing } }, console, {
          signal: run.signal,
          watch,
        });
      } catch (error) {
        if (!run.signal.aborted && !(error instanceof UserError)) throw error;
        if (!run.signal.aborted) console.error(errorText(error));
        if (!isBuilt) changes.add(likelyProjectPaths(options));
      }
      isTesting = false;
      changes.endRun();
      if (!run.signal.aborted) console.error(`watching for changes   ${KEYS_HELP}`);
      await wake.promise;
    }
    return exitStatus;
  } finally {
    stopKeys();
    await Promise.all([changes.close(), watch.compiler.close()]);
  }
}

/** A bare word is looked for anywhere in a test's name. */
function filterBy(pattern: string): Partial<Options> {
  const filter = pattern.includes('*') ? pattern : `*${pattern.replace('#', '.')}*`;
  return { lastFailed: false, ...(pattern && { filter: [filter] }) };
}
