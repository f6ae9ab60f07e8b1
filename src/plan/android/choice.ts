// This reaches the package's declarations, which must not depend on Node's.

export interface InstrumentChoice {
  /** Undefined if the user has neither asked for Instrumentation nor accepted to do without it. */
  instrument?: boolean;
  instrumentNeeded?: boolean;
}
