// Makes a plan: reads the archives, selects tests, groups them into units, and checks that those can run.
import { UserError } from '../core/errors.js';
import { memoize } from '../core/memoize.js';
import { ClassPath } from '../dex/class-path.js';
import type { MaybeReadArchive } from '../dex/read-archive.js';
import { renamedLibraries } from './android/renamed-libraries.js';
import { firstFew, unique } from '../core/collections.js';
import { Catalog } from './discovery/catalog.js';
import { createContext, type DiscoveryContext } from './discovery/context.js';
import { usesPlatform, type Plan, type PlanRequest, type Unit } from './plan.js';
import { canHideApiGuardian } from './runners/api-guardian.js';
import { readPlatformSetup } from './runners/platform-setup.js';
import { parseProperties } from '../core/properties.js';
import { Requirements } from './runners/requirements.js';
import { selectAsBuild } from './selection/build-rules.js';
import { Misses } from './selection/misses.js';
import { Expansion } from './suites/expansion.js';
import type { Suite } from './suites/suite.js';
import { isMissing } from './test-tree.js';
import { UnitBuilder, type Group } from './units.js';

const REFLECTION_UTILS = 'org.junit.platform.commons.util.ReflectionUtils';

type Configuration = [key: string, value: string][];

export async function makePlan(archives: MaybeReadArchive[], request: PlanRequest): Promise<Plan> {
  const classPath = await ClassPath.open(archives, await renamedLibraries(request.testApk?.mappings ?? []));
  const context = createContext(classPath, await readPlatformSetup(classPath, request.propertyNames));
  const catalog = new Catalog(context, request.asksEveryClass);
  const expansion = new Expansion(catalog);
  const builder = new UnitBuilder(catalog, expansion, request);
  const requirements = new Requirements(classPath, context.annotations);
  const configurationOf = memoize((suite: Suite) => readConfiguration(context, suite));
  const units: Unit[] = [];
  const declined: Unit[] = [];
  const misses = new Misses(request.amongModules !== undefined);
  for (const group of builder.group(misses.orNothing('', () => selectAsBuild(catalog, expansion, request, misses)))) {
    const configurations = await Promise.all(configuringSuitesOf(group).map(configurationOf));
    const unit = builder.build(group, [...new Map(configurations.flat())]);
    if (unit.tentative && unit.instrumentation) continue;
    units.push(unit);
    if (unit.instrumentation || group.reaches.every(({ tree }) => isMissing(tree))) continue;
    if (request.runner === 'spec' && unit.runner !== 'spec') declined.push(unit);
    if (unit.runner !== 'spec')
      requirements.add(
        unit,
        group.reaches.flatMap((reach) => reach.tests),
      );
  }
  if (declined.length > 0) throw specCannotRun(declined);
  await requirements.check();
  return {
    units,
    misses: misses.all,
    notices: firstFew([...context.notices]),
    junit: {
      isJUnit6: context.platform.isJUnit6,
      hasBackports: context.classPath.find(REFLECTION_UTILS)?.origin.dex.mentions('dev.artrun.shims.') || undefined,
      hidesApiGuardian: units.some(usesPlatform) && canHideApiGuardian(classPath),
      knownAs:
        request.junitShortcuts && units.some(usesPlatform)
          ? (await import('./runners/junit-shortcuts.js')).keyOfKnownJUnit(classPath)
          : undefined,
    },
  };
}

/** Outermost first, so that an inner suite's parameter wins. JUnitCore has no use for any. */
function configuringSuitesOf({ framework, reaches }: Group): Suite[] {
  return framework === 'platform' ? unique(reaches.flatMap((reach) => reach.suites)) : [];
}

async function readConfiguration({ classPath, notices }: DiscoveryContext, suite: Suite): Promise<Configuration> {
  let configuration: Configuration = [];
  for (const name of suite.configurationResources) {
    const [file] = await classPath.readResources(name.replace(/^\//, ''));
    if (file === undefined) notices.add(`${suite.name} names the resource ${name}, which is not in ${classPath.label}`);
    else configuration = configuration.concat(parseProperties(file));
  }
  return configuration.concat(suite.configuration);
}

function specCannotRun(units: Unit[]): UserError {
  const list = firstFew(units.map((unit) => `${unit.name} (${unit.reason})`)).join(', ');
  return new UserError(`--runner spec cannot run ${list}`, 'use --runner auto, which gives such classes to JUnit');
}
