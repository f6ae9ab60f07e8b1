// Finds the top of a Maven build, since a module finds its siblings only when it is built from there.
import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { decodeBuffer } from 'encoding-sniffer';
import { XMLParser } from 'fast-xml-parser';
import { foldersUpFrom, isFile, isFolder, labelOf } from '../../build/files.js';
import { UserError } from '../../core/errors.js';

interface ModuleLists {
  modules?: { module?: string[] };
  subprojects?: { subproject?: string[] };
}

interface Model extends ModuleLists {
  modelVersion?: string;
  packaging?: string;
  profiles?: { profile?: ModuleLists[] };
}

export function pomOf(given: string): string {
  const pom = isFolder(given) ? join(given, 'pom.xml') : given;
  if (!isFile(pom)) throw new UserError(`no pom.xml in ${labelOf(given)}`, 'name the folder of a Maven project');
  return realpathSync(pom);
}

/** It looks through every profile, and leaves it to Maven to say which are active. */
export function topPomOf(pom: string): string {
  const above = foldersUpFrom(dirname(dirname(pom))).map((folder) => join(folder, 'pom.xml'));
  return above.findLast((candidate) => isFile(candidate) && reaches(candidate, pom)) ?? pom;
}

function reaches(top: string, pom: string): boolean {
  const poms = new Set([top]);
  for (const parent of poms) {
    for (const module of modulesOf(parent)) {
      const path = resolve(dirname(parent), module);
      const child = isFolder(path) ? join(path, 'pom.xml') : path;
      if (isFile(child)) poms.add(realpathSync(child));
    }
    if (poms.has(pom)) return true;
  }
  return false;
}

function modulesOf(pom: string): string[] {
  const model = readModel(pom);
  // From model 4.1.0 on, an aggregator that has no list takes every folder below it that has a POM.
  const hasList = model.modules !== undefined || model.subprojects !== undefined;
  const findsItsOwn = !hasList && model.packaging === 'pom' && model.modelVersion !== '4.0.0';
  const lists = [model, ...(model.profiles?.profile ?? [])];
  return [
    ...(findsItsOwn ? readdirSync(dirname(pom)).filter((name) => isFolder(join(dirname(pom), name))) : []),
    ...lists.flatMap((it) => [...(it.modules?.module ?? []), ...(it.subprojects?.subproject ?? [])]),
  ].filter((module) => typeof module === 'string');
}

function readModel(pom: string): Model {
  const isArray = (name: string): boolean => ['module', 'subproject', 'profile'].includes(name);
  try {
    const text = decodeBuffer(readFileSync(pom), { defaultEncoding: 'utf-8' });
    return (new XMLParser({ parseTagValue: false, isArray }).parse(text) as { project?: Model }).project ?? {};
  } catch {
    return {}; // Maven will say what is wrong with it, and where.
  }
}
