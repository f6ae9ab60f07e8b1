// What it takes to turn a class path into archives for ART.
import type { ToolTerms } from './tools/run-tool.js';
import type { WarmCompiler } from './tools/warm-compiler.js';
import type { ZipEntries } from './zip-writer.js';

/** Enough to find, fetch and run a tool. */
export interface ToolRequest extends ToolTerms {
  /** A long step tells its one message again for each part that it begins. */
  onProgress(message: string, part?: { index: number; total: number }): void;
  /** Nothing is downloaded. Two Mavens that download at once can damage their one repository. */
  isOffline?: boolean;
}

/** Enough to compile and run Java in the resident JVM. */
export interface JavaRequest extends ToolRequest {
  compiler: WarmCompiler;
}

export interface Build extends JavaRequest {
  /** Class folders, jars and AARs. A value may be a list, and may hold `dir/*`. */
  classpath: string[];
  /** Folders or single files. */
  src: string[];
  /** `group:artifact:version[:classifier][@type]`. */
  dependency: string[];
  junitVersion?: string;
  minApi: number;
  purpose: 'test' | 'console' | 'main' | 'bench';
  /** What the command itself writes, which is no input even if it lies in a folder of them. */
  outputs?: string[];
  /** What was added or swapped, whether or not the result came from the cache. */
  onNotice?(message: string): void;
}

/** A class folder, jar, AAR, APK or DEX file on the class path. */
export interface ClassPathEntry {
  path: string;
  holdsTests: boolean;
  /** In a folder, the classes that take the place of its own. */
  edited?: ZipEntries;
}
