// The code of a run, and whether it suits a device.
import { ApiLevel } from '../core/api-levels.js';
import { DeviceError, UserError } from '../core/errors.js';
import { hashFile } from '../core/hash.js';
import { packageFile } from '../core/package-root.js';
import type { ModuleFiles } from '../core/project-files.js';
import type { InspectedArchive } from '../dex/archive.js';
import { bitsOf, type DeviceFacts } from './probe.js';

export type { InspectedArchive };

export interface Payload {
  /** In class path order. */
  archives: InspectedArchive[];
  /** Those of a Maven or Gradle project. */
  files?: ModuleFiles;
  /** What the tests' JUnit needs, if it needs more than the DEX format does. */
  junit?: { name: string; minApiLevel: number; own: InspectedArchive[] };
}

export function runnerArchive(): InspectedArchive {
  return packagedArchive('artrun-runner.jar');
}

/** What goes on the class path before the payload. */
export function ownArchives({ junit }: Payload): InspectedArchive[] {
  return junit?.own ?? [runnerArchive()];
}

export function packagedArchive(name: string): InspectedArchive {
  return ownArchive(packageFile('src', 'java', 'runner', name));
}

export function ownArchive(path: string): InspectedArchive {
  const facts = {
    isRawDex: false,
    hasCode: true,
    minApiLevel: ApiLevel.oldestSupported,
    nativeLibraries: [],
    escapedNames: [],
  };
  return { path, hash: hashFile(path), label: "artrun's runner", holdsTests: false, ...facts };
}

export function abisOf({ archives }: Payload): string[] {
  return [...new Set(archives.flatMap((archive) => archive.nativeLibraries.map(({ abi }) => abi)))];
}

export function requireApiLevel({ archives, junit }: Payload, serial: string, { apiLevel }: DeviceFacts): void {
  if (junit && junit.minApiLevel > apiLevel) {
    throw new UserError(
      `${junit.name} is too new for ${serial}: it needs API ${junit.minApiLevel}, and the device has ${apiLevel}`,
      `use a newer device, or ${apiLevel < ApiLevel.junit5 ? 'JUnit 4' : 'JUnit 5.14; or give artrun the sources or class files, and it adapts JUnit 6 itself'}`,
    );
  }
  const tooNew = archives.find((archive) => archive.minApiLevel > apiLevel);
  if (tooNew) {
    throw new UserError(
      `the DEX format of ${tooNew.label} needs API ${tooNew.minApiLevel}, and ${serial} has ${apiLevel}`,
      `use a newer device, or build with a minSdk or --min-api of ${apiLevel} or less`,
    );
  }
}

/** The ABI asked for, else the device's first for which the payload has libraries, else the device's first. */
export function chooseAbi(payload: Payload, serial: string, facts: DeviceFacts, wanted: string | undefined): string {
  const runnable = facts.abis.filter((abi) => facts.programs.has(`dalvikvm${bitsOf(abi)}`));
  const packaged = abisOf(payload);
  const abi = wanted ?? runnable.find((candidate) => packaged.includes(candidate)) ?? runnable[0];
  if (abi !== undefined && runnable.includes(abi)) return abi;
  throw new DeviceError(
    abi === undefined ? `${serial} has no dalvikvm` : `${serial} has no dalvikvm${bitsOf(abi)} for the ABI ${abi}`,
    runnable.length > 0 ? `it runs ${runnable.join(', ')}: change --abi, or use another device` : 'use another device',
  );
}
