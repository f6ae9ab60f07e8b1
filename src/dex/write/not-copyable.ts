/** The classes overflow one DEX file, or have method handles, which D8 leaves only when told not to desugar. */
export class NotCopyable extends Error {}
