// These reach the package's declarations, which must not depend on adbkit's or Node's.

/** ART's copying collector reserves twice the heap below 4 GB, and on x86-64 finds no room for twice 1g. */
export const DEFAULT_HEAP = '512m';

export interface DeviceChoice {
  serial: string[];
  allDevices: boolean;
  /** Seconds. */
  waitForDevice: number;
}

export interface VmOptions {
  /** `auto` is `dalvikvm`, until the code is known to need the framework's natives. */
  launcher: 'auto' | 'dalvikvm' | 'app_process';
  /** Such as `8m`. */
  stackSize: string;
  heap: string;
  /** `key=value`, or a key alone. */
  define: string[];
  /** `NAME=value`. */
  env: string[];
  vmArg: string[];
  /** `KEY=VALUE`, as `am instrument -e` takes them. */
  runnerArg: string[];
  mode?: 'interpreter' | 'jit' | 'aot';
  checkJni: boolean;
}
