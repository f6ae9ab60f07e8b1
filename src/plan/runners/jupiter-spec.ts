// Works out how `spec` runs a Jupiter class, or why JUnit has to.
import { Access, is } from '../../dex/access.js';
import { annotationOf, type Annotation } from '../../dex/annotation.js';
import type { DexClass, DexMethod } from '../../dex/dex-class.js';
import type { DiscoveryContext } from '../discovery/context.js';
import { innermostName, Jupiter } from '../junit-names.js';
import type { Lifecycle, SpecPlan } from '../plan.js';
import type { Decline } from '../test-tree.js';
import { initialisesNothing } from './inert-class.js';
import { uncomparedJupiter } from './junit-versions.js';

const PHASES = ['beforeAll', 'beforeEach', 'afterEach', 'afterAll'] as const;
const MODIFIERS = ['public', 'protected', 'final', 'synchronized', 'native'] as const;

export function planJupiterSpec(context: DiscoveryContext, type: DexClass, tests: DexMethod[]): SpecPlan | Decline {
  const { annotations, allowList, classPath } = context;
  const lifecycle = allowList.objectionTo(type) ?? planLifecycle(context, type);
  if (typeof lifecycle === 'string') return lifecycle;
  const spec: SpecPlan = {
    ...lifecycle,
    initialisesNothing: initialisesNothing(classPath, type),
    inherited: [],
    disabled: [],
    expected: [],
  };
  const disablesTests = annotations.isOnMethodsOf(type, Jupiter.disabled);
  // With every test in the loop, V8 would compile this whole function, at more cost than gain.
  const unusual = tests.filter((method) => disablesTests || method.owner !== type || method.parameters.length > 0);
  for (const method of unusual) {
    if (method.parameters.length > 0) return `the test ${method.name}() takes parameters`;
    if (method.owner !== type) spec.inherited.push([method.name, method.owner.name]);
    const reason = disabledReasonOf(annotations.on(method, Jupiter.disabled), method);
    if (reason !== undefined) spec.disabled.push([method.name, reason]);
  }
  return spec;
}

/** `outer` is the class around a `@Nested` one. */
export function planLifecycle(context: DiscoveryContext, type: DexClass, outer?: DexClass): Lifecycle | Decline {
  const { annotations, jupiterMethods, platform } = context;
  const unknown = platform.influence ?? uncomparedJupiter(context.classPath);
  if (unknown !== undefined) return unknown;
  const constructors = type.directMethods.filter((method) => method.name === '<init>');
  if (constructors.length !== 1) return 'it has several constructors';
  if (constructors[0]?.parameters.join() !== (outer?.name ?? '')) return 'its constructor takes parameters';
  const disabled = annotations.onClass(type, Jupiter.disabled);
  const lifecycle: Lifecycle = {
    instancePerClass: annotations.inheritedBy(type, Jupiter.testInstance)?.string() === 'PER_CLASS',
    beforeAll: [],
    beforeEach: [],
    afterEach: [],
    afterAll: [],
    ...(disabled && { disabledReason: reasonOf(disabled, `class ${type.name}`) }),
  };
  for (const phase of PHASES) {
    const direction = phase.startsWith('before') ? 'top-down' : 'bottom-up';
    const { methods, disputed } = jupiterMethods.findAnnotated(type, Jupiter[phase], direction);
    if (disputed !== undefined) return `JUnit's versions differ on inheriting ${disputed.name}()`;
    for (const method of methods) {
      const fault = lifecycleFault(method, phase.endsWith('All'), lifecycle.instancePerClass);
      if (fault !== undefined) return `the @${innermostName(Jupiter[phase])} method ${method.name}() ${fault}`;
      lifecycle[phase].push([method.owner.name, method.name]);
    }
  }
  return lifecycle;
}

export function disabledReasonOf(disabled: Annotation | undefined, method: DexMethod): string | undefined {
  return disabled && reasonOf(disabled, describe(method));
}

function lifecycleFault(method: DexMethod, isOncePerClass: boolean, instancePerClass: boolean): string | undefined {
  if (method.parameters.length > 0) return 'takes parameters';
  if (method.returns !== 'void') return 'returns a value';
  if (is(method, Access.private)) return 'is private';
  if (is(method, Access.static)) return isOncePerClass ? undefined : 'is static';
  return isOncePerClass && !instancePerClass ? 'is not static' : undefined;
}

function reasonOf(disabled: Annotation, element: string): string {
  const reason = disabled.string();
  return reason?.trim() ? reason : `${element} is @Disabled`;
}

/** As Method.toString spells a test. */
function describe(method: DexMethod): string {
  const modifiers: string[] = MODIFIERS.filter((modifier) => is(method, Access[modifier]));
  if (is(method.owner, Access.interface)) modifiers.push('default');
  const thrown = annotationOf(method.annotations.system, 'dalvik.annotation.Throws')?.strings() ?? [];
  const words = [...modifiers, 'void', `${method.owner.name}.${method.name}(${method.parameters.join(',')})`];
  return words.join(' ') + (thrown.length > 0 ? ` throws ${thrown.join(',')}` : '');
}
