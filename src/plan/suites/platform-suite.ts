// Reads a JUnit Platform @Suite, so that it works where the APK has no suite engine.
import type { Annotation } from '../../dex/annotation.js';
import type { DexClass } from '../../dex/dex-class.js';
import { isConcrete } from '../discovery/class-kinds.js';
import type { DiscoveryContext } from '../discovery/context.js';
import type { Direction } from '../discovery/jupiter-methods.js';
import type { JUnit4Style } from '../discovery/junit4-style.js';
import { isLibraryName } from '../discovery/libraries.js';
import type { MethodRef } from '../plan.js';
import { tagFilter } from '../selection/tag-expression.js';
import type { TestTree } from '../test-tree.js';
import { javaPattern } from './java-pattern.js';
import type { Member, Suite } from './suite.js';

const API = 'org.junit.platform.suite.api.';
/** What the name of a class in a selected package has to match, unless the suite has patterns of its own. */
const STANDARD_PATTERN = '^(Test.*|.+[.$]Test.*|.*Tests?)$';
const STANDARD_ENGINES = ['junit-jupiter', 'junit-vintage', 'junit-platform-suite'];
/** These select files for engines such as Cucumber's. */
const FILE_SELECTORS = ['SelectClasspathResource', 'SelectDirectories', 'SelectFile', 'SelectModules', 'SelectUris'];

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
      acceptsTree: this.#engineFilter(),
      acceptsTest: acceptsTags && ((test, tree) => acceptsTags(tree.tagsOf(test))),
      hooks: hasHooks ? hooks : undefined,
      configuration: this.#repeated('ConfigurationParameter').map((it) => [it.string('key') ?? '', it.string() ?? '']),
      configurationResources: this.#repeated('ConfigurationParametersResource').flatMap((it) => it.strings()),
    };
  }

  #members(): Member[] {
    const identifiers = this.#repeated('Select').flatMap((annotation) => annotation.strings());
    const identified = (prefix: string): string[] =>
      identifiers.filter((it) => it.startsWith(prefix)).map((it) => it.slice(prefix.length));
    this.#noteUnsupported(identifiers.filter((it) => !/^(class|method|package):/.test(it)));
    const classNames = [
      ...this.#values('SelectClasses'),
      ...this.#values('SelectClasses', 'names'),
      ...identified('class:'),
    ];
    const methods = [...this.#repeated('SelectMethod').map(qualifiedMethodName), ...identified('method:')];
    const included = this.#patterns('IncludeClassNamePatterns');
    if (included.length === 0) included.push(javaPattern(STANDARD_PATTERN, this.#type.name));
    const scanned = [...this.#values('SelectPackages'), ...identified('package:')]
      .flatMap((name) => this.#classesIn(name))
      .filter((type) => included.some((pattern) => pattern.test(type.name)) && this.#catalog.isRunnable(type));
    const excluded = this.#patterns('ExcludeClassNamePatterns');
    const [includedPackages, excludedPackages] = [this.#values('IncludePackages'), this.#values('ExcludePackages')];
    return [
      ...classNames.map((className) => ({ className })),
      ...methods.map(methodMember),
      ...scanned.map((type) => ({ className: type.name })),
    ].filter(
      ({ className }) =>
        !excluded.some((pattern) => pattern.test(className)) &&
        !excludedPackages.some((name) => isIn(className, name)) &&
        (includedPackages.length === 0 || includedPackages.some((name) => isIn(className, name))),
    );
  }

  /** A package that holds none of the user's classes names a library's. */
  #classesIn(packageName: string): DexClass[] {
    const own = this.#catalog.userClasses.filter((type) => isIn(type.name, packageName));
    if (own.length > 0) return own;
    const all = this.#catalog.context.classPath.classes.filter((type) => isIn(type.name, packageName));
    return isLibraryName(`${packageName}.X`) ? all : all.filter((type) => !isLibraryName(type.name));
  }

  #noteUnsupported(identifiers: string[]): void {
    const selectors = FILE_SELECTORS.filter((name) => this.#repeated(name).length > 0).map((name) => `@${name}`);
    for (const selector of [...selectors, ...identifiers]) {
      const notice = `${this.#type.name}: ${selector} is left out, as only classes, methods and packages can be selected`;
      this.#catalog.context.notices.add(notice);
    }
  }

  #engineFilter(): (tree: TestTree) => boolean {
    const [included, excluded] = [this.#values('IncludeEngines'), this.#values('ExcludeEngines')];
    return (tree) => {
      if (tree.framework === 'platform' && tree.opaque) {
        return included.length === 0 || included.some((engine) => !STANDARD_ENGINES.includes(engine));
      }
      const engine = tree.framework === 'junit4' ? 'junit-vintage' : 'junit-jupiter';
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
