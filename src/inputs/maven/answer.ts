// What src/java/maven-extension writes: each project of the reactor, with the goals that ran in it.

export interface Project {
  folder: string;
  pom: string;
  isChosen: boolean;
  buildFolder: string;
  classes: string;
  testClasses: string;
  /** Folders of sources and resources. */
  sources: string[];
  testSources: string[];
  /** The class path, where the dependency plugin was asked for it. */
  libraries?: string;
  goals: Goal[];
}

export interface Goal {
  /** Such as `compiler:testCompile`. */
  name: string;
  id: string;
  phase?: string;
  surefire?: Surefire;
  javac?: { parameters: Parameters; sourceFolders: string[]; classPath: string[]; encoding?: string };
}

/** A plugin's parameters that do not have their defaults. */
export type Parameters = Record<string, string | number | boolean | string[] | Record<string, string | null>>;

export interface Surefire {
  version: string;
  parameters: Parameters;
  testFolder: string;
  classPath: string[];
  /** What `dependenciesToScan` takes. */
  scanned: string[];
  /** Those that Surefire sets once the JVM runs. */
  properties: Record<string, string>;
  argLine?: string;
  java: string;
  /** Present if the tests run in a named module, which is their own or else is `patched` with them. */
  module?: { path: string[]; patched?: string; packages?: string[] };
  /** The artifact ids of the project's dependencies. */
  artifacts: string[];
  /** As `G:A:V`. */
  pluginDependencies: string[];
}

export function textOf(parameters: Parameters, name: string): string | undefined {
  const value = parameters[name];
  return value === undefined || typeof value === 'object' ? undefined : String(value);
}

/** Any of its items may be a list with commas. */
export function listOf(parameters: Parameters, name: string): string[] {
  const value = parameters[name];
  return (Array.isArray(value) ? value : [textOf(parameters, name) ?? '']).flatMap(splitList);
}

export function pairsOf(parameters: Parameters, name: string): [string, string][] {
  const value = parameters[name];
  return typeof value === 'object' ? Object.entries(value).map(([key, text]) => [key, String(text ?? '')]) : [];
}

export function splitList(text: string): string[] {
  return text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}
