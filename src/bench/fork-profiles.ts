// `artrun bench --profile`: one profile for each case and mode, from its measured forks.
import { buffer } from 'node:stream/consumers';
import { Readable } from 'node:stream';
import type { Profile } from '../events/measured.js';
import type { DeviceTarget } from '../execute/art/device-target.js';
import type { Collector } from '../execute/collector.js';
import type { FileEnvironment } from '../features/save-file.js';
import { profiler, type Profiler } from '../features/profile/profile.js';

export const PROFILER_WARNING =
  'the profiler stops every thread for each sample, so these scores are worse than without it';

export class ForkProfiles implements Collector {
  readonly kind = 'trace';
  readonly #environment: FileEnvironment;
  readonly #onProfile: (title: string, profile: Profile) => void;
  #current: Profiler | undefined;
  #isWanted = false;

  constructor(environment: FileEnvironment, onProfile: (title: string, profile: Profile) => void) {
    this.#environment = environment;
    this.#onProfile = onProfile;
  }

  async receive(...[content, name]: Parameters<Collector['receive']>): Promise<void> {
    if (this.#isWanted) await (this.#current ??= profiler(this.#environment)).collector.receive(content, name);
    else await buffer(Readable.from(content));
  }

  /** Every VM leaves a trace. Those of the harness's other steps, and of warm-up forks, are dropped. */
  async afterVm(target: DeviceTarget, isMeasured: boolean): Promise<void> {
    this.#isWanted = isMeasured;
    await target.collect();
  }

  afterCase(title: string): void {
    const { profile } = this.#current?.conclude() ?? {};
    this.#current = undefined;
    if (profile) this.#onProfile(title, profile);
  }
}
