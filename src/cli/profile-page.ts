import { UserError } from '../core/errors.js';
import type { Settings } from './settings.js';

/** The `--html` of `run` and `bench`. The config's `html` and `profile` are there for its tests. */
export function profilePageOf({ flags }: Pick<Settings, 'flags'>): string | undefined {
  if (flags.html === undefined || flags.profile) return flags.html;
  throw new UserError('without tests, --html holds only a flame graph', 'add --profile');
}
