// When the first build of a watch comes from the cache, the first edit would meet a cold JVM.
import { Dexer } from '../dex/dexer.js';
import { filesOf } from './incremental-javac.js';
import { javaLevel, ownOptions, platformJars, runJavac } from './javac.js';
import { findJdk } from '../tools/jdk.js';
import type { Build } from '../request.js';
import { findD8 } from '../tools/d8.js';
import { readSource } from '../inputs/sources.js';
import { toolServerSources } from '../tools/tool-server.js';

/** Compiles and dexes some Java that is always at hand, and throws the result away. */
export async function warmUp(build: Build): Promise<void> {
  const quiet = { ...build, onCommand: undefined, signal: undefined };
  const [jdk, d8] = [await findJdk(), await findD8(quiet)];
  const sources = await Promise.all(toolServerSources().map((path) => readSource(path, false)));
  const setup = { jdk, options: ownOptions(jdk, javaLevel(jdk, d8)), classPath: platformJars(), hasProcessors: false };
  const units = await runJavac(quiet, setup, sources, new Map());
  if (d8.jar !== undefined) await new Dexer(quiet, d8).dex(filesOf(units.values()), 'the compiler', []);
}
