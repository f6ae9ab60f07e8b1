import { flag, text, type OptionTable } from '../../core/option-spec.js';

/** Beside the config, or else in the working folder. */
export const KNOWN_FILE = 'artrun.known.json';

export interface KnownOptions {
  known: boolean;
  knownFile?: string;
  updateKnown: boolean;
}

export const KNOWN_OPTIONS: OptionTable<KnownOptions> = {
  known: flag('Schedule', 'Excuse the known failures; --no-known does not', { default: true }),
  knownFile: text('Schedule', `The file of known failures; by default ${KNOWN_FILE}`, { path: 'plain' }),
  updateKnown: flag('Schedule', "Write this run's failures into the file of known failures, and take out what passes"),
};
