import { UserError } from '../../core/errors.js';
import type { Plan } from '../plan.js';

/** The code lacks what the selection names. */
export class NoMatch extends UserError {}

/** A name that one of several modules lacks is an error only if they all do. */
export class Misses {
  readonly isAmongModules: boolean;
  readonly all: Plan['misses'] = [];

  constructor(isAmongModules: boolean) {
    this.isAmongModules = isAmongModules;
  }

  orNothing<T>(name: string, find: () => T[]): T[] {
    try {
      return find();
    } catch (error) {
      if (!this.isAmongModules || !(error instanceof NoMatch)) throw error;
      this.all.push([name, { message: error.message, hint: error.hint }]);
      return [];
    }
  }
}

export const EMPTY_SUITE_HINT =
  "check the suite's filters; a class in a package has to be named Test*, *Test or *Tests, or match @IncludeClassNamePatterns";
