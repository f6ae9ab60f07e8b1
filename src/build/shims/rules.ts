// What src/java/tools/transform can do to a class.

/** The device's half of some help, in src/java/shims. */
export type Part =
  | 'backports'
  | 'annotated-types'
  | 'beans'
  | 'dex'
  | 'groovy'
  | 'scanning'
  | 'class-graph'
  | 'stack-walker'
  | 'hooks'
  | 'mockito'
  | 'mockk';

/**
 * Points a library's references elsewhere. `from` is a regular expression for the whole of:
 * - `type`: a class's internal name. `to` may hold its groups.
 * - `text`: a string constant.
 * - `call`: `owner.name(descriptor)`. It becomes a static call of the same name in the class `to`.
 * - `last-argument`: such a call, whose last argument goes through `to.insteadOf(argument, itsType)`.
 * - `default-argument`: such a call, which gains the static field `to`, written `Owner.FIELD`, as an argument.
 */
export interface Redirect {
  kind: 'type' | 'text' | 'call' | 'last-argument' | 'default-argument';
  from: string;
  to: string;
  /** What the library gets by it, for the run's notice. */
  gives: string;
  needs: Part[];
  /** The API level from which the device has what it replaces. */
  until?: number;
  /** A class file that the class path must have for the replacement to work. */
  onlyIf?: string;
}

/** A row of a request to Rewrite.java. */
export type Rule =
  | [kind: Redirect['kind'], label: string, scope: string, from: string, to: string]
  | [kind: 'keep-type-annotations' | 'replace-groovy-sites' | 'desugar-records']
  | [kind: 'escape', character: string, escape: string]
  | [kind: `hook-${'methods' | 'constructors' | 'statics' | 'calls' | 'opened'}`, target: string];
