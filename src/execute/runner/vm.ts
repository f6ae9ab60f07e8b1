// What the runner's worker needs of a VM, on a device or on the host's JVM.
import type { DeviceError } from '../../core/errors.js';
import type { Failure } from '../../core/failure.js';
import type { LogEntry } from '../../core/log-entry.js';
import type { Crash } from '../../events/crash.js';
import type { Death } from '../../crash/diagnose/death.js';
import type { VmLog } from './vm-log.js';
import type { EscapedNames } from './wire/escaped-names.js';

export interface VmHost {
  /** The device's serial. */
  name: string;
  hasNativeCode: boolean;
  /** Absent where the code is run as class files. */
  escapedNames?: EscapedNames;
  /** Whether its VMs have yet to verify the classes, and may do so before they need them. */
  mayVerifyEarly: boolean;
  /** Throws a `DeviceError` if the device is gone. */
  startVm(lane: number, onData: (data: Buffer) => void): Promise<Vm>;
}

export interface Vm {
  /** The exit status, or undefined if the device was lost. */
  exited: Promise<number | undefined>;
  log?: VmLog;
  send(command: Buffer): void;
  kill(): void;
  /** Reads one of the files in the VM's folder. */
  readFile(name: 'journal' | 'stdout' | 'stderr', onData: (data: Buffer) => void): Promise<void>;
  explainDeath(death: Omit<Death, 'pid'>): Promise<{ crash: Crash; crashReport?: string }>;
  withHints(failures: Failure[], log: LogEntry[]): Promise<Failure[]>;
  /** The error to leave with, if the device's disk is full. */
  checkDisk(): Promise<DeviceError | undefined>;
}
