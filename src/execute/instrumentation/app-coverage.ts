// Coverage under Instrumentation: AndroidJUnitRunner saves it among the app's data, as it does for connectedCheck.
import type { DeviceSession } from '../../device/session.js';
import type { Collector } from '../collector.js';
import type { RunnerArguments } from './runner-arguments.js';

const fileOf = (app: string): string => `/data/data/${app}/artrun-coverage.ec`;

export function withCoverage(given: RunnerArguments, app: string): RunnerArguments {
  return new Map([...given, ['coverage', 'true'], ['coverageFile', fileOf(app)]]);
}

/** Moves the file of the process that has just ended. False if there is none. */
export async function takeCoverage(session: DeviceSession, app: string, collector: Collector): Promise<boolean> {
  const take = `sh -c 'cat ${fileOf(app)} && rm ${fileOf(app)}'`;
  // A root shell needs no run-as, and may not have it.
  const answer = await session.ask(`{ run-as ${app} ${take} || ${take}; } 2>/dev/null | base64`);
  if (answer.trim() === '') return false;
  await collector.receive([Buffer.from(answer, 'base64')], fileOf(app));
  return true;
}
