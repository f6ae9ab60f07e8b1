import type { DeviceChoice, VmOptions } from '../device/options.js';

export interface LaunchOptions extends VmOptions, DeviceChoice {
  abi?: string;
  virtual: boolean;
  virtualArchive?: string;
  yes: boolean;
  /** `HOST:DEVICE`. */
  push: string[];
  /** `DEVICE:HOST`. */
  pull: string[];
  symbols: string[];
  mapping: string[];
  logcat: boolean;
  verbose: boolean;
}
