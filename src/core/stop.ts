import { ExitStatus, UserError } from './errors.js';

/** Why a run's signal aborted, unless an error did it. */
export class Stop extends UserError {
  readonly kind: 'interrupt' | 'deadline' | 'fail-fast' | 'restarts';

  constructor(kind: Stop['kind'], message: string) {
    super(message, undefined, kind === 'interrupt' ? ExitStatus.interrupted : ExitStatus.failed);
    this.kind = kind;
  }
}

export function interruption(): Stop {
  return new Stop('interrupt', 'interrupted');
}
