import type { Probe } from './probe.js';

export interface Check {
  name: string;
  /** Why Android keeps this from the shell user here, if it does. The check is then not tried. */
  lock?: string | undefined;
  /** Returns what it saw, and throws if that is not what artrun relies on. */
  prove(probe: Probe): Promise<string>;
}
