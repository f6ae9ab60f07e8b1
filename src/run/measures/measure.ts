import type { Measured } from '../../events/measured.js';
import type { Collector } from '../../execute/collector.js';
import type { RunEnvironment } from '../../session/environment.js';

/** Coverage, a profile or heap dumps: what collects from the VMs, and sums up once they have all ended. */
export interface Measure extends Collector {
  conclude(): Promise<Measured> | Measured;
  /** Follows however the run ended. */
  close?(): Promise<void>;
}

export type MeasureEnvironment = Pick<RunEnvironment, 'emit' | 'pathInRun'>;
