// When the first build of a watch comes from the cache, the first edit would meet a cold JVM.
import { Dexer } from '../../build/dex/dexer.js';
import { filesOf } from '../../build/compile/incremental-javac.js';
import { javaLevel, ownOptions, platformJars, runJavac } from '../../build/compile/javac.js';
import { findJdk } from '../../build/tools/jdk.js';
import type { Build } from '../../build/request.js';
import { findD8 } from '../../build/tools/d8.js';
import { readSource } from '../../build/compile/sources.js';
import { toolServerSources } from '../../build/tools/tool-server.js';

/** Compiles and dexes some Java that is always at hand, and throws the result away. */
export async function warmUp(build: Build): Promise<void> {
  const quiet = { ...build, onCommand: undefined, signal: undefined };
  const [jdk, d8] = [await findJdk(), await findD8(quiet)];
  const sources = await Promise.all(toolServerSources().map((path) => readSource(path, false)));
  const setup = { jdk, options: ownOptions(jdk, javaLevel(jdk, d8)), classPath: platformJars(), hasProcessors: false };
  const units = await runJavac(quiet, setup, sources, new Map());
  if (d8.jar !== undefined) await new Dexer(quiet, d8).dex(filesOf(units.values()), 'the compiler', []);
}
