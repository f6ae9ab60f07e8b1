// Decides which of the selected tests go through Instrumentation.
import { simpleName } from '../../core/test-id.js';
import type { ClassPath } from '../../dex/class-path.js';
import { groupBy } from '../../core/collections.js';
import { JUnit4, Jupiter } from '../junit-names.js';
import { InstrumentationScan } from './scan.js';
import { holdersOf, type Reach } from '../suites/reach.js';
import type { Test, TestTree } from '../test-tree.js';
import {
  describeCause,
  type InstrumentationCause,
  type Instrumented,
  type PlatformTest,
  type TestApkRequest,
} from './instrumented.js';

/** The newer name first. */
const ANDROID_JUNIT5_BUILDERS = ['AndroidJUnitFrameworkBuilder', 'AndroidJUnit5Builder'].map(
  (name) => `de.mannodermaus.junit5.${name}`,
);

export interface Route {
  /** Of the unit. */
  name: string;
  reach: Reach;
  cause?: InstrumentationCause;
}

export class Routing {
  readonly #classPath: ClassPath;
  readonly #testApk: TestApkRequest | undefined;
  readonly #scan: InstrumentationScan;
  readonly #builder: string | undefined;

  constructor(classPath: ClassPath, testApk: TestApkRequest | undefined) {
    this.#classPath = classPath;
    this.#testApk = testApk;
    this.#scan = new InstrumentationScan(classPath, testApk !== undefined);
    this.#builder = testApk?.hasRunnerBuilder ? undefined : classPath.findAll(ANDROID_JUNIT5_BUILDERS)[0]?.name;
  }

  /**
   * A class that needs Instrumentation is taken out of its suite or outer class, which still runs. A suite that needs
   * it takes its members along.
   */
  routesOf(reach: Reach): Route[] {
    const holders = holdersOf(reach);
    const name = holders[0]?.name ?? reach.tree.name;
    const ofAll = this.#causeOfAll(reach.tree);
    const ofSuite = holders
      .filter(({ framework }) => framework === 'junit4')
      .map((suite) => ofAll ?? this.#scan.causeOfSuite(suite))
      .find(Boolean);
    if (ofSuite) return [{ name, reach, cause: ofSuite }];
    const causeOf = (test: Test): InstrumentationCause | undefined => ofAll ?? this.#scan.causeOf(test.testClass);
    if (!reach.tests.some(causeOf)) return [{ name, reach }];
    const parts = groupBy(reach.tests, (test) => keyOfCause(causeOf(test)));
    return [...parts.values()].map((tests) => {
      const first = tests[0] as Test;
      const cause = causeOf(first);
      if (cause === undefined) return { name, reach: { ...reach, tests } };
      const owner = tests.length === reach.tests.length ? reach.tree.name : first.testClass.name;
      return { name: owner, reach: { ...reach, tests, replayable: tests, suites: [] }, cause };
    });
  }

  instrumented(cause: InstrumentationCause, name: string, reaches: Reach[]): Instrumented {
    if (reaches.some(({ tree }) => tree.framework === 'platform')) {
      const platformTests = reaches.flatMap(({ tree }) => tree.tests.flatMap(platformTestOf));
      return { cause, platformTests, runnerBuilder: this.#builder };
    }
    const isIgnored = this.#classPath.find(name)?.annotations.runtime.some(({ type }) => type === JUnit4.ignore);
    return { cause, ...(isIgnored && { isIgnored }) };
  }

  #causeOfAll({ framework }: TestTree): InstrumentationCause | undefined {
    const { instrumentsAll, hasRunnerBuilder } = this.#testApk ?? {};
    const canRun = framework === 'junit4' || hasRunnerBuilder || this.#builder !== undefined;
    if (instrumentsAll && canRun) return { kind: 'whole-module' };
    return this.#classPath.hasRenamedJUnit ? { kind: 'renamed-junit' } : undefined;
  }
}

export function keyOfCause(cause: InstrumentationCause | undefined): string {
  return cause ? describeCause(cause) : '';
}

function platformTestOf({ testClass, name, method }: Test): PlatformTest[] {
  if (method === undefined) return [];
  const given = method.annotations.runtime.find(({ type }) => type === Jupiter.displayName)?.string();
  const parameters = method.parameters.map((type) => simpleName(type).replace(/.*\$/, ''));
  const displayName = given?.trim() || `${method.name}(${parameters.join(', ')})`;
  const reportedClass = testClass.path.at(-1)?.name ?? testClass.name;
  const isInherited = method.owner.name !== testClass.name;
  return [{ className: testClass.name, name, method: method.name, reportedClass, displayName, isInherited }];
}
