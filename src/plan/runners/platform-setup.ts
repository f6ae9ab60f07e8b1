// What the archives and the -D flags tell the JUnit Platform, beyond any one class.
import type { ClassPath } from '../../dex/class-path.js';
import { innermostName, LAUNCHER } from '../junit-names.js';
import { parseProperties } from '../../core/properties.js';

export const ENGINE_SERVICE = 'org.junit.platform.engine.TestEngine';
const VINTAGE_ENGINE = 'org.junit.vintage.engine.VintageTestEngine';
const PROPERTIES_FILE = 'junit-platform.properties';
const DEFAULT_LIFECYCLE = 'junit.jupiter.testinstance.lifecycle.default';
const DEFAULT_ORDER = 'junit.jupiter.testmethod.order.default';
const FILTER_SERVICE = 'org.junit.platform.launcher.PostDiscoveryFilter';
const EXTENSION_SERVICE = 'org.junit.jupiter.api.extension.Extension';
const LAUNCHER_SERVICES = [
  'org.junit.platform.launcher.LauncherDiscoveryListener',
  'org.junit.platform.launcher.LauncherInterceptor',
  'org.junit.platform.launcher.LauncherSessionListener',
  FILTER_SERVICE,
  'org.junit.platform.launcher.TestExecutionListener',
];
/** Classes that came with JUnit 6, in the API and in the engine's. */
const JUNIT_6_CLASSES = ['org.junit.jupiter.api.MethodOrderer$Default', 'org.junit.platform.engine.CancellationToken'];

export interface PlatformSetup {
  isJUnit6: boolean;
  /** The classes that are registered as engines. */
  engines: string[];
  /** Something that can change how any class runs, which keeps `spec` from all of the Platform's. */
  influence?: string;
  /** A service of the launcher's that would see JUnit 4's tests, since the Vintage engine is there to run them. */
  watchesJUnit4?: string;
  /** `PER_CLASS` if that may be the default. Of a `-D` property only the name is known. */
  defaultLifecycle?: string;
  hasDefaultOrder: boolean;
  /** A filter that is registered as a service may take tests away after JUnit has found them. */
  hasOwnFilter: boolean;
}

export async function readPlatformSetup(classPath: ClassPath, propertyNames: string[]): Promise<PlatformSetup> {
  const [file] = await classPath.readResources(PROPERTIES_FILE);
  const settings = new Map(file === undefined ? [] : parseProperties(file));
  const property = propertyNames.find((name) => name.startsWith('junit.'));
  const engines = await providersOf(classPath, ENGINE_SERVICE);
  const ofLauncher = await foreignService(classPath, LAUNCHER_SERVICES);
  const hasVintage = engines.includes(VINTAGE_ENGINE) && classPath.has(LAUNCHER);
  return {
    watchesJUnit4: hasVintage ? ofLauncher : undefined,
    isJUnit6: JUNIT_6_CLASSES.some((name) => classPath.has(name)),
    engines,
    influence:
      (property && `-D${property} can change how it runs`) ??
      (file && `${PROPERTIES_FILE} can change how it runs`) ??
      ofLauncher ??
      (await foreignService(classPath, [EXTENSION_SERVICE])),
    defaultLifecycle: propertyNames.includes(DEFAULT_LIFECYCLE)
      ? 'PER_CLASS'
      : settings.get(DEFAULT_LIFECYCLE)?.trim().toUpperCase(),
    hasOwnFilter: (await providersOf(classPath, FILTER_SERVICE)).length > 0,
    hasDefaultOrder:
      propertyNames.includes(DEFAULT_ORDER) || !(settings.get(DEFAULT_ORDER)?.includes('$Random') ?? true),
  };
}

export async function providersOf(classPath: ClassPath, service: string): Promise<string[]> {
  return (await classPath.readResources(`META-INF/services/${service}`))
    .flatMap((file) => file.toString().split(/[\r\n]/))
    .map((line) => line.replace(/#.*/, '').trim())
    .filter((line) => line !== '');
}

/** The Platform's own listeners do nothing until a `junit.` property turns them on. */
async function foreignService(classPath: ClassPath, services: string[]): Promise<string | undefined> {
  for (const service of services) {
    const provider = (await providersOf(classPath, service)).find((name) => !name.startsWith('org.junit.platform.'));
    if (provider !== undefined) return `${provider} is registered as a service (${innermostName(service)})`;
  }
  return undefined;
}
