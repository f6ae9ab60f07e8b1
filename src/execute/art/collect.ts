// Moves to the host the files in which VMs have recorded something: coverage, traces and heap dumps.
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { DeviceFileError, pullFile } from '../../adb/files.js';
import { DeviceError } from '../../core/errors.js';
import type { DeviceSession } from '../../device/session.js';
import type { Collector } from '../collector.js';

const SAFE_NAME = /^[\w.-]+\.(\w+)$/;
const latestBySession = new WeakMap<DeviceSession, Promise<string[]>>();

/** Returns a notice for each thing that was lost. */
export function collect(session: DeviceSession, folder: string, collectors: Collector[]): Promise<string[]> {
  // A run's modules close at the same time, and share the folder.
  const take = (): Promise<string[]> => takeAll(session, folder, collectors);
  const taking = (latestBySession.get(session) ?? Promise.resolve([])).then(take);
  latestBySession.set(session, taking);
  return taking;
}

async function takeAll(session: DeviceSession, folder: string, collectors: Collector[]): Promise<string[]> {
  const { device } = session;
  const notices = new Set<string>();
  const noteProblem = async (content: Readable): Promise<void> =>
    void notices.add(`on ${device.serial}, ${(await text(content)) || 'a measurement failed for want of room'}`);
  try {
    for (const name of (await session.ask(`ls -tr ${folder}`)).split('\n')) {
      const kind = SAFE_NAME.exec(name)?.[1];
      const collector = collectors.find((each) => each.kind === kind);
      const path = `${folder}/${name}`;
      if (kind === 'txt') await pullFile(device, path, noteProblem);
      else if (collector) await pullFile(device, path, (content) => collector.receive(content, name));
    }
    await session.ask(`rm -f ${folder}/*`);
  } catch (error) {
    if (!(error instanceof DeviceError || error instanceof DeviceFileError)) throw error;
    notices.add(`some of what was measured on ${device.serial} is lost: ${error.message}`);
  }
  return [...notices];
}
