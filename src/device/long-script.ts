import { pushFile } from '../adb/files.js';
import type { DeviceSession } from './session.js';

/** Old adb servers refuse a longer request. */
const MAX_COMMAND_BYTES = 4000;

/** The script itself, or else a command that reads it from a file of this name. */
export async function fittingCommand(session: DeviceSession, script: string, name: string): Promise<string> {
  if (Buffer.byteLength(script) <= MAX_COMMAND_BYTES) return script;
  session.device.trace(script);
  // It holds the values of properties and variables, and adbd lets everyone read a file that it is sent.
  const folder = `${session.folder}/scripts`;
  await session.ask(`mkdir -m 700 -p ${folder}`);
  await pushFile(session.device, [Buffer.from(script)], `${folder}/${name}.sh`);
  return `. ${folder}/${name}.sh`;
}
