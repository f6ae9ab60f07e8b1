// A test's module, which is a part of its identity, and of its name only where the name alone is ambiguous.
import type { TestId } from '../core/test-id.js';
import type { Emitted } from './sink.js';

type Named = Pick<TestId, 'className' | 'module'>;

/** A copy in which the module of each test and class is what `moduleOf` says. */
export function withModules<Event extends Emitted>(
  event: Event,
  moduleOf: (named: Named) => string | undefined,
): Event {
  const moved = <T extends Named>(named: T): T => {
    const module = moduleOf(named);
    return module === named.module ? named : { ...named, module };
  };
  if (event.type === 'test-finished') return { ...event, result: moved(event.result) };
  if (event.type === 'jvm-compared') {
    return { ...event, differences: event.differences.map((it) => ({ ...it, test: moved(it.test) })) };
  }
  if ('test' in event && event.test) return { ...event, test: moved(event.test) };
  return 'className' in event ? moved(event as Event & Named) : event;
}

/** For reports that people read. It leaves a class its module only if another module has a class of that name. */
export function moduleHider(): <Event extends Emitted>(event: Event) => Event {
  let shared = new Set<string>();
  // Some classes show only as they run.
  const firstModules = new Map<string, string>();
  const shownModuleOf = ({ className, module }: Named): string | undefined => {
    if (module === undefined || shared.has(className)) return module;
    if (!firstModules.has(className)) firstModules.set(className, module);
    return firstModules.get(className) === module ? undefined : module;
  };
  return (event) => {
    if (event.type === 'run-started') shared = new Set(event.sharedClasses);
    return withModules(event, shownModuleOf);
  };
}
