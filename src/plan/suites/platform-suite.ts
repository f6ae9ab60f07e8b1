// Reads a JUnit Platform @Suite, so that it works where the APK has no suite engine.
import { javaPattern } from '../../core/java-pattern.js';
import type { Annotation } from '../../dex/annotation.js';
import type { DexClass } from '../../dex/dex-class.js';
import { isConcrete } from '../discovery/class-kinds.js';
import type { DiscoveryContext } from '../discovery/context.js';
import { idleEngines, readsFiles } from '../discovery/engines.js';
import type { Direction } from '../discovery/jupiter-methods.js';
import type { JUnit4Style } from '../discovery/junit4-style.js';
import { isLibraryClass, isLibraryName } from '../discovery/libraries.js';
import type { MethodRef } from '../plan.js';
import { tagExpression, tagFilter } from '../selection/tag-expression.js';
import { EMPTY_SUITE_HINT } from '../selection/misses.js';
import { hasOwnTags, unseenTree, type TestTree } from '../test-tree.js';
import type { Member, Suite } from './suite.js';

const API = 'org.junit.platform.suite.api.';
/** What the name of a class in a selected package has to match, unless the suite has patterns of its own. */
const STANDARD_PATTERN = '^(Test.*|.+[.$]Test.*|.*Tests?)$';
const STANDARD_ENGINES = ['junit-jupiter', 'junit-vintage', 'junit-platform-suite'];
/** These select files for engines such as Cucumber's. */
const FILE_SELECTORS = new Map([
  ['SelectClasspathResource', 'resource'],
  ['SelectDirectories', 'directory'],
  ['SelectFile', 'file'],
  ['SelectUris', 'uri'],
  ['SelectModules', 'module'],
]);

/** Where a suite that selects packages looks for its members. */
interface KnownClasses {
  context: DiscoveryContext;
  userClasses: DexClass[];
  isRunnable(type: DexClass): boolean;
}

export function platformSuiteOf(catalog: KnownClasses, type: DexClass, style: JUnit4Style): Suite | undefined {
  const { annotations } = catalog.context;
  const isSuite = style.kind === 'platform' || annotations.inheritedBy(type, `${API}Suite`) !== undefined;
  return isSuite && isConcrete(type) ? new PlatformSuiteReader(catalog, type).read() : undefined;
}

class PlatformSuiteReader {
  readonly #catalog: KnownClasses;
  readonly #type: DexClass;

  constructor(catalog: KnownClasses, type: DexClass) {
    this.#catalog = catalog;
    this.#type = type;
  }

  read(): Suite {
    const hooks = { before: this.#hooks('BeforeSuite', 'top-down'), after: this.#hooks('AfterSuite', 'bottom-up') };
    const hasHooks = hooks.before.length + hooks.after.length > 0;
    const acceptsTags = tagFilter(this.#values('IncludeTags'), this.#values('ExcludeTags'), this.#type.name);
    return {
      name: this.#type.name,
      framework: 'platform',
      holdsBecause: hasHooks ? 'it is a suite with its own @BeforeSuite or @AfterSuite' : undefined,
      opaque: false,
      members: () => this.#members(),
      hintIfEmpty: this.#failsIfEmpty() ? EMPTY_SUITE_HINT : undefined,
      acceptsTree: this.#engineFilter(),
      acceptsTest: acceptsTags && ((test, tree) => hasOwnTags(tree) || acceptsTags(tree.tagsOf(test))),
      tags: tagExpression(this.#values('IncludeTags'), this.#values('ExcludeTags')),
      hooks: hasHooks ? hooks : undefined,
      configuration: this.#repeated('ConfigurationParameter').map((it) => [it.string('key') ?? '', it.string() ?? '']),
      configurationResources: this.#repeated('ConfigurationParametersResource').flatMap((it) => it.strings()),
    };
  }

  #members(): Member[] {
    const identifiers = this.#repeated('Select').flatMap((annotation) => annotation.strings());
    const identified = (prefix: string): string[] =>
      identifiers.filter((it) => it.startsWith(prefix)).map((it) => it.slice(prefix.length));
    const classNames = [
      ...this.#values('SelectClasses'),
      ...this.#values('SelectClasses', 'names'),
      ...identified('class:'),
    ];
    const methods = [...this.#repeated('SelectMethod').map(qualifiedMethodName), ...identified('method:')];
    const included = this.#patterns('IncludeClassNamePatterns');
    if (included.length === 0) included.push(javaPattern(STANDARD_PATTERN, this.#type.name));
    const packages = [...this.#values('SelectPackages'), ...identified('package:')];
    const scanned = packages
      .flatMap((name) => this.#classesIn(name))
      .filter((type) => included.some((pattern) => pattern.test(type.name)) && this.#catalog.isRunnable(type));
    const excluded = this.#patterns('ExcludeClassNamePatterns');
    const [includedPackages, excludedPackages] = [this.#values('IncludePackages'), this.#values('ExcludePackages')];
    const ofClasses = [
      ...classNames.map((className) => ({ className })),
      ...methods.map(methodMember),
      ...scanned.map((type) => ({ className: type.name })),
    ].filter(
      ({ className }) =>
        !excluded.some((pattern) => pattern.test(className)) &&
        !excludedPackages.some((name) => isIn(className, name)) &&
        (includedPackages.length === 0 || includedPackages.some((name) => isIn(className, name))),
    );
    return [...ofClasses, ...this.#fileMembers(identifiers, packages, ofClasses.length > 0)];
  }

  /** A package that holds none of the user's classes names a library's. */
  #classesIn(packageName: string): DexClass[] {
    const own = this.#catalog.userClasses.filter((type) => isIn(type.name, packageName));
    if (own.length > 0) return own;
    const all = this.#catalog.context.classPath.classes.filter((type) => isIn(type.name, packageName));
    return isLibraryName(`${packageName}.X`) ? all : all.filter((type) => !isLibraryClass(type));
  }

  /** What it selects for an engine that reads files, such as Cucumber's, which is left to find its own tests there. */
  #fileMembers(identifiers: string[], packages: string[], hasClasses: boolean): Member[] {
    const { context } = this.#catalog;
    const pair = (identifier: string): [string, string] => identifier.split(/:(.*)/s, 2) as [string, string];
    const files = [
      ...[...FILE_SELECTORS].flatMap(([name, kind]) =>
        this.#repeated(name).flatMap((annotation) => annotation.strings().map((value) => pair(`${kind}:${value}`))),
      ),
      ...identifiers.filter((it) => !/^(class|method|package):/.test(it)).map(pair),
    ];
    const [included, excluded] = [this.#values('IncludeEngines'), this.#values('ExcludeEngines')];
    const ofClasses = [...STANDARD_ENGINES, ...idleEngines(context, ['cucumber'])];
    const admitsOthers = included.length === 0 || included.some((engine) => !ofClasses.includes(engine));
    const hasReader = readsFiles(context);
    // Cucumber takes a package for a folder of features.
    const isForCucumber = packages.length > 0 && (included.includes('cucumber') || (hasReader && admitsOthers));
    if (files.length === 0 && !isForCucumber) return [];
    const selectors = [...files, ...packages.map((name) => pair(`package:${name}`))];
    const lack = hasReader ? undefined : 'it selects files, and no engine that reads any is registered';
    const engines = {
      mustFind: this.#failsIfEmpty() && !hasClasses,
      idle: [...ofClasses, ...excluded],
      selectors,
      ...(lack && { lack }),
    };
    const tree = { ...unseenTree(this.#type, 'platform', 'it selects files for another engine'), engines };
    return [{ className: this.#type.name, tree }];
  }

  #failsIfEmpty(): boolean {
    const annotation = this.#catalog.context.annotations.inheritedBy(this.#type, `${API}Suite`);
    return annotation !== undefined && annotation.boolean('failIfNoTests') !== false;
  }

  #engineFilter(): (tree: TestTree) => boolean {
    const [included, excluded] = [this.#values('IncludeEngines'), this.#values('ExcludeEngines')];
    return (tree) => {
      if (tree.engines?.selectors || tree.engines?.lack) return true;
      if (tree.framework === 'platform' && tree.opaque && tree.engines?.id === undefined) {
        return included.length === 0 || included.some((engine) => !STANDARD_ENGINES.includes(engine));
      }
      const engine = tree.framework === 'junit4' ? 'junit-vintage' : (tree.engines?.id ?? 'junit-jupiter');
      return !excluded.includes(engine) && (included.length === 0 || included.includes(engine));
    };
  }

  #hooks(name: string, direction: Direction): MethodRef[] {
    const found = this.#catalog.context.jupiterMethods.findAnnotated(this.#type, API + name, direction);
    return found.methods.map((method) => [method.owner.name, method.name]);
  }

  #patterns(name: string): RegExp[] {
    return this.#values(name)
      .filter((pattern) => pattern !== '')
      .map((pattern) => javaPattern(pattern, this.#type.name));
  }

  #values(name: string, element?: string): string[] {
    const annotation = this.#catalog.context.annotations.inheritedBy(this.#type, API + name);
    return annotation?.strings(element).map((value) => value.trim()) ?? [];
  }

  #repeated(name: string): Annotation[] {
    const { annotations, classPath } = this.#catalog.context;
    return annotations.repeated(classPath.hierarchy(this.#type).toReversed(), API + name);
  }
}

function isIn(className: string, packageName: string): boolean {
  return packageName === '' || className.startsWith(`${packageName}.`);
}

function qualifiedMethodName(selector: Annotation): string {
  const parameters = selector.string('parameterTypeNames') ?? selector.strings('parameterTypes').join(',');
  const className = selector.string('type') ?? selector.string('typeName') ?? '';
  return selector.string() ?? `${className}#${selector.string('name') ?? ''}(${parameters})`;
}

/** Unlike on artrun's command line, a name without parameter types is that of the method without parameters. */
function methodMember(qualifiedName: string): Member {
  const hash = qualifiedName.indexOf('#');
  if (hash < 0) return { className: qualifiedName };
  const method = qualifiedName.slice(hash + 1);
  return { className: qualifiedName.slice(0, hash), method: method.endsWith(')') ? method : `${method}()` };
}
