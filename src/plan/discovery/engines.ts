// Which classes belong to engines other than Jupiter. The DEX shows only that much; their own discovery does the rest.
import { packageOf } from '../../core/test-id.js';
import type { DexClass, DexMethod } from '../../dex/dex-class.js';
import type { EngineUse } from '../plan.js';
import { TESTABLE } from '../junit-names.js';
import { isInner } from './class-kinds.js';
import type { DiscoveryContext } from './context.js';

interface Engine {
  id: string;
  title: string;
  /** The start of the name under which it is registered. */
  provider: string;
  /** A class that its tests need. Without that, no class is searched for them. */
  sign: string;
  /** What to add where it is missing. */
  artifact: string;
  claims(type: DexClass, context: DiscoveryContext): boolean;
}

const TESTNG_TEST = 'org.testng.annotations.Test';
const OF_JUNIT = /^org\.junit\.(jupiter|vintage|platform)\./;
/** What the builds take for a test class by default. */
const TEST_NAME = /(^|[.$])Test[^.$]*$|(Tests?|TestCase|Specs?|Suite|IT)$/;

const marksFrom =
  (prefix: string): Engine['claims'] =>
  (type, context) =>
    isTestable(type, context) && mentions(type, prefix, context);

const ENGINES: Engine[] = [
  {
    ...{ id: 'testng', title: 'TestNG', provider: 'org.junit.support.testng.', sign: TESTNG_TEST },
    artifact: 'org.junit.support:testng-engine',
    claims: (type, { annotations }) =>
      annotations.inheritedBy(type, TESTNG_TEST) !== undefined ||
      [TESTNG_TEST, 'org.testng.annotations.Factory'].some((mark) => annotations.isOnMethodsOf(type, mark)),
  },
  {
    ...{ id: 'kotest', title: 'Kotest', provider: 'io.kotest.', artifact: 'io.kotest:kotest-runner-junit5' },
    sign: 'io.kotest.core.spec.Spec',
    claims: (type, { classPath }) =>
      classPath.lineage(type).some((it) => it.superclass?.startsWith('io.kotest.core.spec.')),
  },
  {
    ...{ id: 'spock', title: 'Spock', provider: 'org.spockframework.', artifact: 'org.spockframework:spock-core' },
    sign: 'spock.lang.Specification',
    claims: marksFrom('spock.lang.'),
  },
  {
    ...{ id: 'jqwik', title: 'jqwik', provider: 'net.jqwik.', artifact: 'net.jqwik:jqwik-engine' },
    sign: 'net.jqwik.api.Property',
    claims: marksFrom('net.jqwik.'),
  },
  {
    ...{ id: 'cucumber', title: 'Cucumber', provider: 'io.cucumber.' },
    sign: 'io.cucumber.junit.platform.engine.Cucumber',
    artifact: 'io.cucumber:cucumber-junit-platform-engine',
    claims: marksFrom('io.cucumber.junit.platform.'),
  },
];

/** Undefined if no engine but Jupiter can have tests in it. `hasMarkedMethod` is for one that is `@Testable` alone. */
export function engineUseOf(
  type: DexClass,
  hasMarkedMethod: boolean,
  context: DiscoveryContext,
): EngineUse | undefined {
  const { annotations, classPath, platform } = context;
  const claiming = ENGINES.filter((engine) => classPath.has(engine.sign) && engine.claims(type, context));
  const unknown = unknownEngines(context);
  const isMarked = hasMarkedMethod || annotations.inheritedBy(type, TESTABLE) !== undefined;
  const isOfUnknown = unknown.some((provider) => packageOf(provider) && mentions(type, rootOf(provider), context));
  if (claiming.length === 0 && !isMarked && !isOfUnknown) return undefined;
  const missing = claiming.find((engine) => !isRegistered(engine, context));
  const lack = missing
    ? `it has ${missing.title}'s tests, and that engine is not registered: add ${missing.artifact}`
    : platform.engines.every((provider) => OF_JUNIT.test(provider))
      ? 'it is @Testable for an engine that is not registered in META-INF/services'
      : undefined;
  return {
    ...(claiming.length === 1 && { id: claiming[0]?.id }),
    idle:
      claiming.length === 0
        ? []
        : idleEngines(
            context,
            claiming.map(({ id }) => id),
          ),
    ...(lack && { lack }),
  };
}

/** Some run their tests whatever is selected, and all take time to start. */
export function idleEngines(context: DiscoveryContext, used: string[] = []): string[] {
  return ENGINES.filter((engine) => isRegistered(engine, context) && !used.includes(engine.id)).map(({ id }) => id);
}

/** Whether an engine is there that may find tests in files or packages, and not in classes. */
export function readsFiles(context: DiscoveryContext): boolean {
  return unknownEngines(context).length > 0 || idleEngines(context).includes('cucumber');
}

/** An engine that artrun does not know may want a class that shows nothing but its name. */
export function mayBeOfUnknownEngine(type: DexClass, context: DiscoveryContext): boolean {
  return TEST_NAME.test(type.name) && unknownEngines(context).length > 0;
}

/** TestNG's marked methods. It has more if the class itself is marked. */
export function visibleMethodsOf(
  type: DexClass,
  use: EngineUse,
  { classPath, annotations }: DiscoveryContext,
): DexMethod[] {
  if (use.id !== 'testng') return [];
  const isOn = (method: DexMethod): boolean => annotations.on(method, TESTNG_TEST) !== undefined;
  return classPath.lineage(type).flatMap(({ methods }) => methods.filter(isOn));
}

function isRegistered({ provider }: Engine, { platform }: DiscoveryContext): boolean {
  return platform.engines.some((name) => name.startsWith(provider));
}

function unknownEngines({ platform }: DiscoveryContext): string[] {
  return platform.engines.filter(
    (name) => !OF_JUNIT.test(name) && !ENGINES.some(({ provider }) => name.startsWith(provider)),
  );
}

/** `com.example.`, for `com.example.engine.Engine`. */
function rootOf(provider: string): string {
  return `${packageOf(provider).split('.').slice(0, 2).join('.')}.`;
}

function isTestable(type: DexClass, context: DiscoveryContext): boolean {
  const { annotations } = context;
  return withInnerClasses(type, context).some(
    (each) => annotations.inheritedBy(each, TESTABLE) !== undefined || annotations.isOnMethodsOf(each, TESTABLE),
  );
}

/** Whether a supertype or an annotation of it, or of its inner classes, has such a name. */
function mentions(type: DexClass, prefix: string, context: DiscoveryContext): boolean {
  const { classPath, annotations } = context;
  return withInnerClasses(type, context)
    .flatMap((each) => classPath.hierarchy(each))
    .flatMap((each) => [
      ...(each.superclass === undefined ? each.interfaces : [each.superclass, ...each.interfaces]),
      ...annotations.expand(each.annotations).map((annotation) => annotation.type),
      ...annotations.typesOnMethodsOf(each),
    ])
    .some((name) => name.startsWith(prefix));
}

function withInnerClasses(type: DexClass, { classPath }: DiscoveryContext): DexClass[] {
  return [type, ...classPath.findAll(type.memberClasses).filter(isInner)];
}
