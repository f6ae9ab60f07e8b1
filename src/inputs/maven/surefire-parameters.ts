// The parameters of one execution of Surefire: its configuration, else the property that stands for each.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isFile } from '../../build/files.js';
import type { Element } from './top-pom.js';
import { splitJvmArguments, type Pair } from '../test-settings.js';

/** Where the property's name is not `surefire.` and the parameter's, or the parameter's alone. */
const PROPERTIES: Record<string, string[]> = {
  skip: ['maven.test.skip'],
  skipExec: ['maven.test.skip.exec'],
  additionalClasspathElements: ['maven.test.additionalClasspath'],
  classpathDependencyExcludes: ['maven.test.dependency.excludes'],
  testFailureIgnore: ['maven.test.failure.ignore'],
  forkedProcessTimeoutInSeconds: ['surefire.timeout'],
  includes: ['surefire.includes'],
  excludes: ['surefire.excludes'],
  properties: [],
  workingDirectory: [],
};

export class SurefireParameters {
  readonly #configuration: Map<string, Element>;
  readonly #properties: Map<string, string>;
  readonly #unread: Set<string>;

  constructor(configuration: Element | undefined, properties: Map<string, string>) {
    // Maven takes a placeholder that stands alone and has no value for no setting at all.
    this.#configuration = new Map(childrenOf(configuration).filter(([, value]) => value !== '' && !isUnset(value)));
    this.#properties = properties;
    this.#unread = new Set(this.#configuration.keys());
  }

  /** Those of the configuration that nobody has asked for. */
  get unread(): string[] {
    return [...this.#unread];
  }

  element(name: string): Element | undefined {
    this.#unread.delete(name);
    const configured = this.#configuration.get(name);
    if (configured !== undefined) return configured;
    const names = PROPERTIES[name] ?? [`surefire.${name}`, name];
    return names.map((property) => this.#properties.get(property)).find(Boolean);
  }

  text(name: string): string | undefined {
    const element = this.element(name);
    return typeof element === 'string' ? element : undefined;
  }

  isTrue(name: string): boolean {
    return this.text(name)?.toLowerCase() === 'true';
  }

  /** The texts of its children, or its own. Any of them may be a list with commas. */
  list(name: string): string[] {
    const element = this.element(name) ?? [];
    const items = typeof element === 'string' ? [element] : childrenOf(element).map(([, item]) => item);
    return items.flatMap((item) => (typeof item === 'string' && !isUnset(item) ? splitList(item) : []));
  }

  /** Written as `<name>value</name>`, or as `<property>` with a `<name>` and a `<value>`. */
  pairs(name: string): Pair[] {
    return childrenOf(this.element(name)).flatMap(([key, child]): Pair[] => {
      if (typeof child === 'string') return isUnset(child) ? [] : [[key, child]];
      const { name = '', value = '' } = Object.fromEntries(childrenOf(child));
      return typeof name === 'string' && typeof value === 'string' && !isUnset(value) ? [[name, value]] : [];
    });
  }

  /** `@{name}` is a property that a plugin may set late, as JaCoCo's does. */
  argLine(): string[] {
    const line = this.text('argLine') ?? '';
    return wordsOf(line.replace(/[@$]\{([^}]+)\}/g, (whole, name: string) => this.#properties.get(name) ?? whole));
  }
}

/** The `-D` flags that every `mvn` in the project gets. No goal prints them, and Surefire hands them to the tests. */
export function userProperties(root: string): Pair[] {
  const file = join(root, '.mvn', 'maven.config');
  const config = isFile(file) ? readFileSync(file, 'utf8').replace(/^#.*/gm, '') : '';
  const line = `${config} ${process.env.MAVEN_ARGS ?? ''}`.replace(/(?<=^|\s)(-D\s+|--define[\s=]+)/g, '-D');
  const flags = wordsOf(line).map((word) => (word.includes('=') ? word : `${word}=true`));
  return splitJvmArguments(flags).properties;
}

export function splitList(text: string): string[] {
  return text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}

function childrenOf(element: Element | undefined): [name: string, child: Element][] {
  if (typeof element !== 'object') return [];
  if (Array.isArray(element)) return element.flatMap(childrenOf);
  return Object.entries(element).flatMap(([name, children = []]) =>
    (Array.isArray(children) ? children : [children]).map((child): [string, Element] => [name, child]),
  );
}

function isUnset(element: Element): boolean {
  return typeof element === 'string' && /^\$\{[^}]*\}$/.test(element);
}

/** Quotes of either kind group words, and a backslash is an ordinary character. */
function wordsOf(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}
