// Reads POMs, as they are written or as Maven's effective-pom goal gives them, and follows their modules.
import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { decodeBuffer } from 'encoding-sniffer';
import { XMLParser } from 'fast-xml-parser';
import { foldersUpFrom, isFile, isFolder } from '../../build/files.js';

/** A plugin's configuration, or a part of it. An element that is repeated is a list. */
export type Element = string | Element[] | { [name: string]: Element | undefined };

export interface Artifact {
  groupId?: string;
  artifactId: string;
  version?: string;
  scope?: string;
}

export interface Plugin extends Artifact {
  executions?: { execution?: { id?: string; phase?: string; goals?: Element; configuration?: Element }[] };
  dependencies?: { dependency?: Artifact[] };
}

interface ModuleLists {
  modules?: { module?: string[] };
  subprojects?: { subproject?: string[] };
}

export interface Model extends Artifact, ModuleLists {
  modelVersion?: string;
  packaging?: string;
  parent?: Artifact & { relativePath?: string };
  properties?: Record<string, string>;
  dependencies?: Element;
  profiles?: { profile?: (ModuleLists & { id?: string; activation?: { file?: Element } })[] };
  build: {
    directory: string;
    outputDirectory: string;
    testOutputDirectory: string;
    sourceDirectory: string;
    testSourceDirectory: string;
    resources?: { resource?: { directory: string }[] };
    testResources?: { testResource?: { directory: string }[] };
    filters?: Element;
    extensions?: Element;
    plugins?: { plugin?: Plugin[] };
  };
}

/** The ids of the profiles whose modules count. */
type Profiles = string[] | 'all';

const LISTS =
  /^(projects\.)?project(\.profiles\.profile)?(\.modules\.module|\.subprojects\.subproject|\.build\.(resources\.resource|testResources\.testResource|plugins\.plugin(\.executions\.execution|\.dependencies\.dependency)?))?$/;

export function readModels(path: string): Model[] {
  const parser = new XMLParser({
    parseTagValue: false,
    htmlEntities: true,
    isArray: (_, way) => LISTS.test(String(way)),
  });
  const root = parser.parse(decodeBuffer(readFileSync(path), { defaultEncoding: 'utf-8' })) as {
    project?: Model[];
    projects?: { project: Model[] };
  };
  return root.projects?.project ?? root.project ?? [];
}

/** Undefined for a broken one: Maven will say what is wrong with it, and where. */
export function writtenModel(pom: string): Partial<Model> | undefined {
  try {
    return readModels(pom)[0];
  } catch {
    return undefined;
  }
}

/** The POM, and those of its modules at any depth. */
export function reactorOf(pom: string, profiles: Profiles): string[] {
  const poms = new Set([pom]);
  for (const parent of poms) {
    for (const module of modulesOf(parent, profiles)) {
      const path = resolve(dirname(parent), module);
      const child = isFolder(path) ? join(path, 'pom.xml') : path;
      if (isFile(child)) poms.add(realpathSync(child));
    }
  }
  return [...poms];
}

/** A module finds its siblings only when it is built from the top. */
export function outermostAggregator(pom: string, profiles: Profiles): string {
  const above = foldersUpFrom(dirname(dirname(pom))).map((folder) => join(folder, 'pom.xml'));
  return above.findLast((candidate) => isFile(candidate) && reactorOf(candidate, profiles).includes(pom)) ?? pom;
}

function modulesOf(pom: string, profiles: Profiles): string[] {
  const model = writtenModel(pom);
  if (model === undefined) return [];
  // From model 4.1.0 on, an aggregator that has no list takes every folder below it that has a POM.
  const hasList = model.modules !== undefined || model.subprojects !== undefined;
  const findsItsOwn = !hasList && model.packaging === 'pom' && model.modelVersion !== '4.0.0';
  const chosen = (model.profiles?.profile ?? []).filter(({ id = '' }) => profiles === 'all' || profiles.includes(id));
  return [
    ...(findsItsOwn ? readdirSync(dirname(pom)).filter((name) => isFolder(join(dirname(pom), name))) : []),
    ...[model, ...chosen].flatMap((it) => [...(it.modules?.module ?? []), ...(it.subprojects?.subproject ?? [])]),
  ];
}
