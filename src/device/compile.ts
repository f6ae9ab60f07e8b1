// dex2oat on the device. What it makes of an archive holds only for one class path, so each class path gets a cache
// entry of its own: links to the archives, and beside them the `oat` folder where ART looks.
import { posix } from 'node:path';
import { pushFile } from '../adb/files.js';
import { runShell } from '../adb/shell.js';
import { ApiLevel } from '../core/api-levels.js';
import { DeviceError } from '../core/errors.js';
import { hashValue } from '../core/hash.js';
import { quote } from '../core/shell-quote.js';
import { MANIFEST_FUNCTIONS } from './device-cache.js';
import { dex2oatOf, instructionSetOf } from './probe.js';
import { DEVICE_HOME, type DeviceSession } from './session.js';

const BACKGROUND_LIMIT_S = 120;
const FOREGROUND_LIMIT_S = 1800;

export type Filter = 'verify' | 'speed';

export interface Compilation {
  name: string;
  folder: string;
  filter: Filter;
  classPath: string[];
  script: string;
}

/** Undefined if the device cannot verify ahead of time, which only costs time. */
export function planCompilation(
  { device, facts }: DeviceSession,
  archives: { path: string; hasCode: boolean }[],
  abi: string,
  filter: Filter,
  folderOf: (name: string) => string,
  /** That of the first archive alone, which this one builds on and cannot be used without. */
  first?: Compilation,
): Compilation | undefined {
  const dex2oat = facts.apiLevel >= ApiLevel.odexBesideLinks ? dex2oatOf(facts) : undefined;
  if (dex2oat === undefined) {
    if (filter === 'verify') return undefined;
    throw new DeviceError(
      `--mode aot needs dex2oat, which the shell user of ${device.serial} cannot use`,
      `use a device with API ${ApiLevel.dex2oatLastInSystem}, or ${ApiLevel.dex2oatForShellAgain} and later, or --mode jit`,
    );
  }
  // ART drops code that was compiled for another runtime without a word, and nothing would compile it again.
  const name = `${hashValue([archives, abi, facts.apiLevel, facts.runtimeId, first?.folder])}-${filter}`;
  const folder = folderOf(name);
  const isa = instructionSetOf(abi);
  const classPath = archives.map(
    ({ path }, index) => first?.classPath[index] ?? `${folder}/${index}${posix.extname(path)}`,
  );
  const steps = archives.map(({ path, hasCode }, index) => {
    // The runner is first. `everything`, unlike `speed`, compiles large methods too.
    const flag = index === 0 ? 'speed' : filter === 'speed' ? 'everything' : filter;
    const link = classPath[index];
    if (index === 0 && first) return `[ "$(cd ..; intact ${first.name})" ] || exit; context=${link}`;
    return `ln -s ${path} ${link}${hasCode ? `; compile ${link} ${index} ${flag}` : ''}`;
  });
  const limit = filter === 'speed' ? FOREGROUND_LIMIT_S : BACKGROUND_LIMIT_S;
  // A failure to verify ahead of time is kept as well, or every run would try again; ART does without the file.
  const [wait, threads, onFailure] = filter === 'speed' ? ['', '', 'exit'] : ['-n', '-j1', 'rm -f oat/*/$2.*'];
  // Compact DEX lets methods of different DEX files share their code, and ART 11's interpreter then calls the wrong
  // methods, in JUnit 5.14 among others. A dex2oat that lacks the flag against it also lacks the format.
  // The time limit is on dex2oat itself, since before Android 14 `timeout` ends its child and nothing below that.
  // The entry is sealed last, so that no run takes the entry early.
  const script = `${MANIFEST_FUNCTIONS}
d=${folder}; mkdir -p $d/oat/${isa} && cd $d && : >>lock || exit
exec <lock; flock -x ${wait} 0 || exit; [ "$(cd ..; intact ${name})" ] && exit 0
rm -rf used manifest [0-9]* oat/*/*; context=
oat() {
  left=$((${limit} - SECONDS)); [ $left -gt 0 ] && timeout -s KILL $left \\
    ${dex2oat} --dex-file=$1 --oat-file=$d/oat/${isa}/$2.odex --instruction-set=${isa} --compiler-filter=$3 ${threads} \\
    --generate-mini-debug-info "--class-loader-context=PCL[$context]" $4
}
compile() {
  oat "$@" --compact-dex-level=none || oat "$@" || ${onFailure}
  context=$context\${context:+:}$1
}
${steps.join('\n')}
cd ..; seal ${name}`;
  return { name, folder, filter, classPath, script };
}

export async function compileNow(session: DeviceSession, { folder, script }: Compilation): Promise<void> {
  const file = `${session.folder}/compile.sh`;
  await pushFile(session.device, [Buffer.from(script)], file);
  const { status, output } = await runShell(session.device, `exec sh ${file}`, (FOREGROUND_LIMIT_S + 10) * 1000);
  if (status === 0) return;
  await session.ask(`rm -rf ${folder}`);
  throw new DeviceError(
    `dex2oat failed on ${session.device.serial}${output ? `: ${output.trim().slice(-500)}` : ''}`,
    'see its reason with: artrun logcat --dump --tag dex2oat64',
  );
}

/** The one process that may outlive a run: at low priority, and for a limited time. */
export async function compileInBackground(session: DeviceSession, compilations: Compilation[]): Promise<void> {
  // A run's modules take turns, within the one limit.
  const turn = `exec <${DEVICE_HOME}; flock -x 0; [ $SECONDS -lt ${BACKGROUND_LIMIT_S / 2} ] || exit`;
  const command = `nice -n 19 sh -c ${quote([turn, ...compilations.map(({ script }) => `(${script})`)].join('\n'))}`;
  await session.ask(`(trap '' HUP; cd /; exec ${command}) >/dev/null 2>&1 &`);
}
