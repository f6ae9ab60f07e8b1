import type { AdbDevice } from '../../adb/device.js';
import type { ListedDevice } from '../../adb/device-list.js';
import { runShell } from '../../adb/shell.js';
import { ApiLevel } from '../../core/api-levels.js';
import { megabytes } from '../../core/words.js';
import { unusable } from '../../device/choose.js';
import { bitsOf, dex2oatOf, parseProbe, PROBE_SCRIPT, type DeviceFacts } from '../../device/probe.js';
import { attempt, type Finding } from './finding.js';

const LOW_SPACE_BYTES = 200 * 1024 ** 2;
const AGENT_FOLDERS = '/apex/com.android.art /apex/com.android.runtime /system';

export async function checkDevice(
  listed: ListedDevice,
  device: AdbDevice,
): Promise<{ findings: Finding[]; isUsable: boolean }> {
  let findings: Finding[] = [];
  const connection = await attempt('connection', 'using it at all', async () => {
    if (listed.state !== 'device') throw unusable(listed);
    const facts = parseProbe((await runShell(device, PROBE_SCRIPT)).output);
    findings = [...checkRuntime(facts), await checkJdwp(device, facts), await checkSpace(device)];
    return `${listed.model ?? 'unknown model'}, API ${facts.apiLevel}`;
  });
  const isUsable = findings.some(({ subject, gap }) => subject === 'launcher' && !gap);
  return { findings: [connection, ...findings], isUsable };
}

function either(
  isThere: unknown,
  subject: string,
  state: string,
  lack: string,
  prevents: string,
  mend: string,
): Finding {
  return isThere ? { subject, state } : { subject, state: lack, gap: { prevents, mend } };
}

function checkRuntime(facts: DeviceFacts): Finding[] {
  const { programs, apiLevel, readsTombstones } = facts;
  const named = (prefix: string): string => [...programs.keys()].filter((name) => name.startsWith(prefix)).join(', ');
  const abis = facts.abis.filter((abi) => programs.has(`dalvikvm${bitsOf(abi)}`));
  const dex2oat = dex2oatOf(facts);
  const another = 'use a phone or an emulator with';
  return [
    either(
      named('dalvikvm') && apiLevel >= ApiLevel.oldestSupported,
      'launcher',
      named('dalvikvm'),
      'no dalvikvm of Android 7 or later',
      'running anything',
      `${another} API ${ApiLevel.oldestSupported} or later`,
    ),
    either(
      abis.length > 0,
      'ABIs',
      abis.join(', '),
      'none that a VM can load',
      'running anything',
      'use another device',
    ),
    either(
      apiLevel >= ApiLevel.junit5,
      'JUnit',
      apiLevel >= ApiLevel.junit6 ? '3 to 6' : '3 to 5',
      'only 3 and 4',
      "JUnit 5's launcher",
      `${another} API ${ApiLevel.junit5} or later`,
    ),
    either(
      named('app_process'),
      'app_process',
      named('app_process'),
      'absent',
      '--launcher app_process, and so android.util.Log',
      `${another} a whole Android`,
    ),
    either(
      readsTombstones,
      'tombstones',
      'readable',
      'not readable',
      "other threads in crash reports; the crashed thread's frames still come from the log",
      `${another} API ${ApiLevel.tombstonesForShell} or later, or run adb root`,
    ),
    either(
      dex2oat && apiLevel >= ApiLevel.odexBesideLinks,
      'dex2oat',
      dex2oat ?? '',
      'not usable by the shell user',
      '--mode aot, and the quicker start of repeated runs',
      `${another} API ${ApiLevel.dex2oatForShellAgain} or later`,
    ),
  ];
}

async function checkJdwp(device: AdbDevice, { apiLevel }: DeviceFacts): Promise<Finding> {
  if (apiLevel < ApiLevel.jdwpAgent) return { subject: 'JDWP', state: 'built into ART' };
  const script = `for d in ${AGENT_FOLDERS}; do for l in $d/lib64 $d/lib; do [ -f $l/libjdwp.so -a -f $l/libopenjdkjvmti.so ] && echo $l/libjdwp.so; done; done`;
  const [agent = ''] = (await runShell(device, script)).output.split('\n');
  const mend = 'use another device; the virtual one gains the agent once micromamba is installed';
  return either(agent, 'JDWP', agent, 'no libjdwp.so beside libopenjdkjvmti.so', 'artrun debug', mend);
}

async function checkSpace(device: AdbDevice): Promise<Finding> {
  const { output } = await runShell(device, "stat -f -c '%a %S' /data/local/tmp");
  const [blocks = NaN, blockBytes = NaN] = output.split(' ').map(Number);
  const free = `${megabytes(blocks * blockBytes)} free`;
  const lack = Number.isNaN(blocks * blockBytes) ? `unknown (${output.trim()})` : `only ${free}`;
  return either(
    blocks * blockBytes >= LOW_SPACE_BYTES,
    'space',
    free,
    lack,
    'pushing a large APK',
    'run artrun clean, or free space on /data',
  );
}
