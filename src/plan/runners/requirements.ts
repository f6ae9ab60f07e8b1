// Checks that the archives hold the parts of JUnit that the planned runners need.
import { UserError } from '../../core/errors.js';
import type { ClassPath } from '../../dex/class-path.js';
import { JUNIT_CORE, Jupiter, LAUNCHER } from '../junit-names.js';
import type { Unit } from '../plan.js';
import type { Test } from '../test-tree.js';
import type { AnnotationSearch } from '../discovery/annotation-search.js';
import { ENGINE_SERVICE, providersOf } from './platform-setup.js';

interface Part {
  title: string;
  className: string;
  /** `group:artifact:version`, where the version is only an example. */
  coordinate: string;
  isEngine?: boolean;
}

const PLATFORM: Part = {
  title: 'the JUnit Platform launcher',
  className: LAUNCHER,
  coordinate: 'org.junit.platform:junit-platform-launcher:1.14.1',
};
const CONSOLE: Part = {
  title: "JUnit's console launcher",
  className: 'org.junit.platform.console.ConsoleLauncher',
  coordinate: 'org.junit.platform:junit-platform-console:1.14.1',
};
const JUPITER_ENGINE: Part = {
  title: 'the Jupiter engine',
  className: 'org.junit.jupiter.engine.JupiterTestEngine',
  coordinate: 'org.junit.jupiter:junit-jupiter-engine:5.14.1',
  isEngine: true,
};
const VINTAGE_ENGINE: Part = {
  title: 'the Vintage engine',
  className: 'org.junit.vintage.engine.VintageTestEngine',
  coordinate: 'org.junit.vintage:junit-vintage-engine:5.14.1',
  isEngine: true,
};
const PARAMS: Part = {
  title: "Jupiter's parameterised tests",
  className: Jupiter.parameterizedTest,
  coordinate: 'org.junit.jupiter:junit-jupiter-params:5.14.1',
};
const JUNIT_4: Part = { title: 'JUnit 4', className: JUNIT_CORE, coordinate: 'junit:junit:4.13.2' };

export class Requirements {
  readonly #classPath: ClassPath;
  readonly #annotations: AnnotationSearch;
  /** Each part, with the first unit that needs it. */
  readonly #needs = new Map<Part, Unit>();

  constructor(classPath: ClassPath, annotations: AnnotationSearch) {
    this.#classPath = classPath;
    this.#annotations = annotations;
  }

  add(unit: Unit, tests: Test[]): void {
    if (unit.engines?.lack) return;
    const isJUnit4 = unit.framework === 'junit4';
    const isConsole = unit.runner === 'console';
    const hasMethodWith = (mark: string): boolean =>
      tests.some(({ method }) => method && this.#annotations.on(method, mark));
    const needs = [
      isJUnit4 && JUNIT_4,
      (!isJUnit4 || isConsole) && PLATFORM,
      isConsole && CONSOLE,
      isConsole && isJUnit4 && VINTAGE_ENGINE,
      !isJUnit4 && (!unit.opaque || hasMethodWith(Jupiter.test)) && JUPITER_ENGINE,
      hasMethodWith(Jupiter.parameterizedTest) && PARAMS,
    ];
    for (const part of needs) if (part && !this.#needs.has(part)) this.#needs.set(part, unit);
  }

  async check(): Promise<void> {
    const { label } = this.#classPath;
    const missing = [...this.#needs].filter(([part]) => !this.#classPath.has(part.className));
    const [first] = missing;
    if (first !== undefined) {
      const [, { name, reason }] = first;
      const titles = new Intl.ListFormat('en').format(missing.map(([part]) => part.title));
      const lines = missing.map(([part]) => `androidTestImplementation("${part.coordinate}")`).join('; ');
      throw new UserError(
        `${label} lacks ${titles}, which ${name} needs (${reason})`,
        `add to build.gradle, in the version that goes with your JUnit: ${lines}`,
      );
    }
    const engines = [...this.#needs.keys()].filter((part) => part.isEngine);
    const registered = engines.length === 0 ? [] : await providersOf(this.#classPath, ENGINE_SERVICE);
    const dropped = engines.find((part) => !registered.includes(part.className));
    if (dropped === undefined) return;
    throw new UserError(
      `${label} has ${dropped.title}, but no META-INF/services/${ENGINE_SERVICE} names it, so JUnit cannot find it`,
      'keep and merge service files: in build.gradle, android { packaging { resources.merges += "META-INF/services/**" } }, ' +
        'with no excludes or pickFirsts that cover them; a raw .dex cannot hold them',
    );
  }
}
