// When the first build of a watch comes from the cache, the first edit would meet a cold JVM.
import { Dexer } from '../dex/dexer.js';
import { filesOf } from './incremental-javac.js';
import { javaLevel, runJavac } from './javac.js';
import { findJdk } from '../tools/jdk.js';
import type { Build } from '../request.js';
import { findSdk } from '../tools/sdk.js';
import { readSource } from '../inputs/sources.js';
import { toolServerSources } from '../tools/tool-server.js';

/** Compiles and dexes some Java that is always at hand, and throws the result away. */
export async function warmUp(build: Build): Promise<void> {
  const quiet = { ...build, onCommand: undefined, signal: undefined };
  const [jdk, sdk] = [await findJdk(), findSdk()];
  const sources = await Promise.all(toolServerSources().map((path) => readSource(path, false)));
  const setup = { jdk, level: javaLevel(jdk, sdk), classPath: [sdk.androidJar], hasProcessors: false };
  const units = await runJavac(quiet, setup, sources, new Map());
  if (sdk.d8Jar !== undefined) await new Dexer(quiet, sdk).dex(filesOf(units.values()), 'the compiler', []);
}
