import type { Origins } from '../build/build-archives.js';
import type { Jar } from '../build/jar.js';
import type { Build } from '../build/request.js';
import type { WarmCompiler } from '../build/tools/warm-compiler.js';
import type { BuildAnswer } from './build-answer.js';

/** A feature's part in building the modules. */
export interface BuildHooks {
  /** It outlives the build. Without one, the build starts and ends its own. */
  compiler?: WarmCompiler;
  /** Whether an Android module is to be built with JaCoCo's probes. */
  wantsProbes?: boolean;
  /** Stands around the calls of Maven and Gradle. */
  askBuilds?(ask: () => Promise<BuildAnswer[]>, build: Build): Promise<BuildAnswer[]>;
  /**
   * Gives each of a module's jars or its replacement, and then any further ones. `ownFolders` are the build folders of
   * the modules that were asked for.
   */
  adapt?(jars: Jar[], origins: Origins & { ownFolders: string[] }, build: Build): Promise<Jar[]>;
}
