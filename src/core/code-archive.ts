/** One entry of the VM's class path: an APK, a zip of DEX files and resources, or a raw `.dex`. */
export interface CodeArchive {
  /** Absolute, on the host. */
  path: string;
  /** From `hashFile`. */
  hash: string;
  /** What the user calls it, for messages. */
  label: string;
  /** False for a dependency, whose test-like classes run only when they are named. */
  holdsTests: boolean;
  /** It was built from the project's own sources, so none of its classes is a library's. */
  isOwn?: boolean;
}
