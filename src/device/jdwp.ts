// How each Android starts a VM that waits for a debugger.
import { ApiLevel } from '../core/api-levels.js';

/** What the agent prints, or ART logs, once a debugger can attach. */
export const JDWP_READY = /Listening for transport dt_socket|JDWP will wait for debugger/;

/** ART only logs that an agent did not load, so the runner checks, and exits with this status. */
export const AGENT_MISSING_STATUS = 71;

export function jdwpFlags(apiLevel: number, port: number): string[] {
  const options = `transport=dt_socket,server=y,suspend=y,address=127.0.0.1:${port}`;
  if (apiLevel < ApiLevel.jdwpAgent) return [`-agentlib:jdwp=${options}`];
  return ['-Xplugin:libopenjdkjvmti.so', `-agentpath:libjdwp.so=${options}`, '-Dartrun.agent=libjdwp.so'];
}
