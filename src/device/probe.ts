// What a device offers. It is looked at, not deduced from the API level: ART updates apart from the system.

export interface DeviceFacts {
  apiLevel: number;
  /** Those that a VM can load, the preferred first. */
  abis: string[];
  /** The paths of the runtime's programs that the shell user may run, by name. */
  programs: Map<string, string>;
  readsTombstones: boolean;
  /** Changes with every update of the system, of ART, or of another module on the boot class path. */
  runtimeId: string;
  /** The device's clock at the probe, as `logcat -T` takes it. */
  time: string;
}

const PROGRAM_FOLDERS = '/system/bin /apex/com.android.runtime/bin /apex/com.android.art/bin';
const PROGRAMS = 'dalvikvm64 dalvikvm32 dex2oat64 dex2oat32 dex2oat app_process64 app_process32';

/** Built-in commands but for getprop, since each further process costs a phone about 10 ms. */
export const PROBE_SCRIPT = [
  'echo "$EPOCHREALTIME"',
  // A module's manifest holds its version, and `@#` is mksh's hash of a variable.
  'modules=; for j in ${BOOTCLASSPATH//:/ }; do for m in ${j%/javalib/*}/apex_manifest.{pb,json}',
  'do [ -r $m ] && modules=$modules$(<$m); done; done',
  // The pipe lets one getprop run beside the others.
  'getprop ro.build.fingerprint | { getprop ro.build.version.sdk; getprop ro.product.cpu.abilist',
  'read -r build; echo "$build ${modules@#}"; }',
  '[ -r /data/tombstones ]; echo $?',
  `for d in ${PROGRAM_FOLDERS}; do for p in ${PROGRAMS}; do [ -f $d/$p -a -x $d/$p ] && echo $d/$p; done; done`,
].join('; ');

export function parseProbe(output: string): DeviceFacts {
  const [time = '', apiLevel = '', abiList = '', runtimeId = '', tombstones, ...paths] = output.trimEnd().split('\n');
  const abis = abiList.split(',').filter(Boolean);
  return {
    apiLevel: Number(apiLevel),
    // An emulator also lists the Arm ABIs that it translates for apps, which a bare VM cannot load.
    abis: abis.filter((abi) => abi.slice(0, 3) === abis[0]?.slice(0, 3)),
    programs: new Map(paths.map((path) => [path.slice(path.lastIndexOf('/') + 1), path])),
    readsTombstones: tombstones === '0',
    runtimeId,
    time,
  };
}

export function bitsOf(abi: string): 32 | 64 {
  return abi.includes('64') ? 64 : 32;
}

/** ART's name for the ABI's instruction set. */
export function instructionSetOf(abi: string): string {
  return abi.startsWith('arm') ? (bitsOf(abi) === 64 ? 'arm64' : 'arm') : abi;
}

export function dex2oatOf({ programs }: DeviceFacts): string | undefined {
  return programs.get('dex2oat64') ?? programs.get('dex2oat32') ?? programs.get('dex2oat');
}

/** Up to Android 9, ART is a part of the system rather than a module under /apex. */
export function hasOldArt({ programs }: DeviceFacts): boolean {
  return (programs.get('dalvikvm64') ?? programs.get('dalvikvm32'))?.startsWith('/system/') ?? false;
}
