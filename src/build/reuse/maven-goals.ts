// The goals that a Maven build ran, and what is known of each.
import type { Element, Model, Plugin } from '../../inputs/maven/top-pom.js';

export interface Goal {
  /** Such as `compiler:testCompile`. */
  name: string;
  execution: string;
  /** The module's artifact id. */
  module: string;
  plugin: Plugin | undefined;
  configuration: Record<string, Element | undefined>;
}

/** These read only files, and make no class from a Java source nor change one. */
const LEAVES_CLASSES =
  /^((resources|remote-resources|enforcer|apache-rat|rat|build-helper|buildnumber|checkstyle|animal-sniffer|clean|flatten):.*|jacoco:prepare-agent|bundle:manifest|(spotless|license|fmt):check|dependency:(build-classpath|properties)|help:effective-pom|properties:set-system-properties)$/;
/** These read only files too. */
const MAKES_CLASSES =
  /^((compiler|kotlin|scala|aspectj|templating|replacer|antlr[34]|javacc|jflex|protobuf|avro|modello|byte-buddy|jacoco):.*|gplus:compile.*|gmavenplus:(compile|add|generate|remove).*)$/;
/** Ant can do anything, but is often asked only to copy a licence. */
const ANT_FILE_TASKS = ['copy', 'mkdir', 'echo'];

/** Maven 3.9 names a plugin by its prefix, and earlier ones by its artifact id. */
export function goalsIn(output: string, models: Model[]): Goal[] {
  const headings = output.matchAll(/\[INFO\] --- ([^:\s]+):[^:\s]+:(\S+) (?:\((.*)\) )?@ (\S+) ---/g);
  return [...headings].map(([, id = '', goal, execution = '', module = '']) => {
    const plugins = models.find(({ artifactId }) => artifactId === module)?.build.plugins?.plugin;
    const plugin = plugins?.find(({ artifactId }) => prefixOf(artifactId) === prefixOf(id));
    const { configuration } = plugin?.executions?.execution?.find((it) => (it.id ?? 'default') === execution) ?? {};
    return { name: `${prefixOf(id)}:${goal}`, execution, module, plugin, configuration: fieldsOf(configuration) };
  });
}

export function leavesClasses({ name, configuration }: Goal): boolean {
  if (name !== 'antrun:run') return LEAVES_CLASSES.test(name);
  const tasks = Object.keys(fieldsOf(configuration.target ?? configuration.tasks));
  return tasks.length > 0 && tasks.every((task) => ANT_FILE_TASKS.includes(task));
}

export function readsOnlyFiles(goal: Goal): boolean {
  return leavesClasses(goal) || MAKES_CLASSES.test(goal.name);
}

export function fieldsOf(element: Element | undefined): Record<string, Element | undefined> {
  return typeof element === 'object' && !Array.isArray(element) ? element : {};
}

export function textsOf(element: unknown): string[] {
  if (typeof element === 'string') return [element];
  return typeof element === 'object' && element !== null ? Object.values(element).flatMap(textsOf) : [];
}

function prefixOf(artifactId: string): string {
  return artifactId.replace(/^maven-|(-maven)?-plugin$/g, '');
}
