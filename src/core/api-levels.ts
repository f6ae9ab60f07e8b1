// Every API level of Android that artrun's behaviour or advice depends on.

export const ApiLevel = {
  /** Android 7, the oldest that the runner is built for. */
  oldestSupported: 24,
  /** The oldest that d8 can be asked for here, which is the first with ART and several DEX files to an archive. */
  oldestForD8: 21,
  /** Interfaces may have default methods, so that d8 need not move them out. */
  defaultMethods: 24,
  /** `java.time` and `java.nio.file`, which JUnit 5 needs. */
  junit5: 26,
  junit6: 35,
  /** ART looks for compiled code beside a link on the class path, and no longer beside the file that it leads to. */
  odexBesideLinks: 28,
  /** The last on which the shell user may run dex2oat, until it may again. */
  dex2oatLastInSystem: 28,
  dex2oatForShellAgain: 31,
  /** The last whose boot class path has these libraries under their own names. */
  lastWithApacheHttp: 27,
  lastWithKxml: 28,
  /** JDWP is an agent rather than a part of ART. */
  jdwpAgent: 28,
  /** Its `logcat -B` holds entries back until a buffer is full. */
  unflushedBinaryLog: 33,
  /** An app can write to its folder in `Android/media` without a permission. */
  appMediaFolder: 29,
  /** An app sees only the packages that it asks for, and needs an app op for the whole of shared storage. */
  scopedStorage: 30,
  /** `pm` refuses an APK with an old target SDK, unless it is told otherwise. */
  refusesOldTargets: 34,
  /** The shell user may read tombstones. */
  tombstonesForShell: 35,
  /** It has no 64-bit emulator image with Google APIs. */
  lackingEmulator: 27,
  /** The newer of the two emulators in the workflow that `artrun init` writes. */
  newestEmulator: 36,
} as const;

/** The oldest Android that reads each version of the DEX format. */
export const API_LEVEL_BY_DEX_VERSION: ReadonlyMap<string, number> = new Map([
  ['035', 1],
  ['037', 24],
  ['038', 26],
  ['039', 28],
  ['040', 30],
  ['041', 35],
]);
