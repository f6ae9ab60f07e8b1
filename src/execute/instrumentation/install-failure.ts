// What it means that Android will not install an APK, or start its runner.
import { DeviceError, UserError } from '../../core/errors.js';
import type { Apk, TestApks } from './apks.js';

const MAX_ANSWER_CHARS = 400;
const SIGNATURE_CLASH = /UPDATE_INCOMPATIBLE|SHARED_USER_INCOMPATIBLE/;
const HINTS: [RegExp, string][] = [
  [/INSUFFICIENT_STORAGE|[Nn]o space left|not enough space/, 'free some space on /data'],
  [/OLDER_SDK/, "use a newer device, or lower the module's minSdk"],
  [/DEPRECATED_SDK_VERSION/, "raise the module's targetSdk"],
  [/NO_MATCHING_ABIS/, "build the native libraries for the device's ABI"],
  [/USER_RESTRICTED|VERIFICATION_|ABORTED/, 'unlock the device, and let it install apps over USB'],
];

/** A `DeviceError` where another device may do better. `answer` is what `pm install` printed. */
export function installFailure(serial: string, { label, packageName }: Apk, answer: string): UserError {
  const said = excerpt(/Failure \[(.*)\]/s.exec(answer)?.[1] ?? answer);
  const removal = `if its data may go, remove it yourself: adb -s ${serial} uninstall ${packageName}`;
  if (SIGNATURE_CLASH.test(said)) {
    return new DeviceError(
      `${serial} already has ${packageName}, signed with another key than ${label}`,
      `artrun never removes an app that it did not install; ${removal}`,
    );
  }
  const message = `${serial} did not install ${label}: ${said}`;
  if (said.includes('VERSION_DOWNGRADE')) return new DeviceError(message, `the device has a later version; ${removal}`);
  if (said.includes('NO_CERTIFICATES')) return new UserError(message, 'sign the APK, as a debug build does');
  if (said.includes('MISSING_SPLIT'))
    return new UserError(message, 'add the splits that the app requires, each with --apk');
  if (said.includes('Unknown option'))
    return new UserError(message, "check --install-option and the build's installOptions");
  if (/PARSE_FAILED|INVALID_APK/.test(said)) return new UserError(message, 'build the APK again');
  return new DeviceError(message, HINTS.find(([pattern]) => pattern.test(said))?.[1]);
}

export function startFailure(serial: string, { runner, target }: TestApks, answer: string): DeviceError {
  if (answer.includes('does not have a signature matching')) {
    return new DeviceError(
      `the test APK is signed with another key than ${target} on ${serial}`,
      'give the test APK and the app of one build, signed with one key',
    );
  }
  return new DeviceError(`${serial} did not start ${runner}: ${excerpt(answer)}`, '--verbose shows the command');
}

function excerpt(answer: string): string {
  const lines = answer.split('\n').filter((line) => line.trim() !== '' && !line.startsWith('\t'));
  return lines.join('; ').slice(0, MAX_ANSWER_CHARS) || 'it gave no reason';
}
