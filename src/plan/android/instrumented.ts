// What a plan says of a unit that runs through Instrumentation, and what planning is told of a module's test APK.
import type { TestId } from '../../core/test-id.js';

export interface TestApkRequest {
  /** Whether every class that the APK's runner can run is to go through it, or only those that need it. */
  instrumentsAll: boolean;
  /** Whether the runner is given a `runnerBuilder`, without which it runs nothing of the JUnit Platform. */
  hasRunnerBuilder: boolean;
  /** R8's, for an APK in which it has renamed JUnit. */
  mappings: { path: string; hash: string }[];
}

export type InstrumentationCause =
  | { kind: 'whole-module' }
  | { kind: 'reference'; to: string; helper?: string }
  | { kind: 'custom-filter'; annotation: string }
  | { kind: 'renamed-junit' };

export interface Instrumented {
  cause: InstrumentationCause;
  /** Its class has JUnit 4's `@Ignore`. */
  isIgnored?: boolean;
  /** For a unit of the JUnit Platform. */
  platformTests?: PlatformTest[];
  /** That of android-junit5, if the APK has it and the runner is not told so. */
  runnerBuilder?: string;
}

export interface PlatformTest extends TestId {
  method: string;
  /** The class's own name, which differs from the planned one for a `@Nested` class that is inherited. */
  reportedClass: string;
  /** Jupiter's, which is all that android-junit5 tells of a test. */
  displayName: string;
  isInherited: boolean;
}

export function describeCause(cause: InstrumentationCause): string {
  switch (cause.kind) {
    case 'whole-module':
      return "--instrument gives it to the module's runner";
    case 'reference':
      return `needs Instrumentation: it refers to ${cause.to}${cause.helper ? `, through ${cause.helper}` : ''}`;
    case 'custom-filter':
      return `needs Instrumentation: only its runner applies the filter of @${cause.annotation}`;
    case 'renamed-junit':
      return "needs Instrumentation: R8 has renamed JUnit, which only the APK's own runner can still call";
  }
}
