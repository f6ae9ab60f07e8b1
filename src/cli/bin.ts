// The `artrun` program. It loads the bundles through V8's code cache, as compiling them anew would cost more than a
// short run's tests.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename } from 'node:path';
import { Script } from 'node:vm';
import { readCached, writeCached } from '../core/cache.js';
import { packageFile } from '../core/package-root.js';

type Cli = typeof import('./main.js');
type Bundle = (module: { exports: unknown }, require: (name: string) => unknown, filename: string) => void;

const words = process.argv.slice(2);
const mainFile = packageFile('dist', 'cli.cjs');
const requireOfNode = createRequire(mainFile);
// Each command compiles other functions. V8 rejects the cache of another version or other flags, but would run
// a damaged one.
const cacheName = `${process.env.ARTRUN_BUILD_ID}-${process.version}-${/^[a-z]*/.exec(words[0] ?? '')?.[0]}`;
const loaded = new Map<string, unknown>();
const uncached = new Map<string, Script>();

/** A relative name is one of the bundles in dist/. */
function load(name: string): unknown {
  if (!name.startsWith('./')) return requireOfNode(name);
  if (loaded.has(name)) return loaded.get(name);
  const [filename, cacheKey] = [packageFile('dist', name), `${cacheName}-${basename(name)}`];
  const cachedData = readCached('code', cacheKey);
  const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });
  if (cachedData === undefined || script.cachedDataRejected) uncached.set(cacheKey, script);
  const bundle = { exports: {} };
  (script.runInThisContext() as Bundle)(bundle, load, mainFile);
  loaded.set(name, bundle.exports);
  return bundle.exports;
}

function finish(status: number): void {
  if (status <= 1 && words[0] !== 'clean') {
    for (const [cacheKey, script] of uncached) writeCached('code', cacheKey, script.createCachedData());
  }
  process.exit(status);
}

// Node exits once it has nothing left to wait for, also if a promise is still pending.
process.exitCode = 1;
process.once('beforeExit', () =>
  process.stderr.write('error: artrun stopped before its command ended; this is a bug\n'),
);
void (load('./cli.cjs') as Cli).main(words).then(finish);
