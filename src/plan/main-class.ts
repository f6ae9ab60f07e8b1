// Finds the class that `artrun run` starts.
import { UserError } from '../core/errors.js';
import { Access, is } from '../dex/access.js';
import { cachedJson } from '../dex/cached-json.js';
import type { DexClass } from '../dex/dex-class.js';
import type { MaybeReadArchive } from '../dex/read-archive.js';
import { compareText, firstFew } from '../core/collections.js';
import { isUserClass } from './discovery/libraries.js';

const MAIN = 'public static void main(String[])';

export function findMainClass(archives: MaybeReadArchive[], name: string | undefined): Promise<string> {
  const identities = archives.map(({ hash, holdsTests }) => [hash, holdsTests]);
  return cachedJson('main-classes', [identities, name], () => search(archives, name));
}

async function search(archives: MaybeReadArchive[], name: string | undefined): Promise<string> {
  const [{ ClassPath }, { ClassNames }] = await Promise.all([
    import('../dex/class-path.js'),
    import('./selection/class-names.js'),
  ]);
  const classPath = await ClassPath.open(archives);
  if (name !== undefined) {
    const hasMain = (type: DexClass): boolean => classPath.lineage(type).some(declaresMain);
    const type = new ClassNames(classPath, hasMain).resolve(name);
    if (hasMain(type)) return type.name;
    const kotlinFile = classPath.find(`${type.name}Kt`);
    const hint =
      kotlinFile && hasMain(kotlinFile) ? `did you mean ${kotlinFile.name}?` : 'name another class with --main';
    throw new UserError(`${type.name} has no ${MAIN}`, hint);
  }
  const names = classPath.classes.filter((type) => isUserClass(type) && declaresMain(type)).map((type) => type.name);
  const [only, ...others] = names.sort(compareText);
  if (only === undefined) {
    throw new UserError(`no class in ${classPath.label} has a ${MAIN}`, "add one, or name a library's with --main");
  }
  if (others.length === 0) return only;
  throw new UserError(
    `several classes in ${classPath.label} have a main method: ${firstFew(names).join(', ')}`,
    'choose one with --main',
  );
}

function declaresMain(type: DexClass): boolean {
  return type.methods.some(
    (method) =>
      method.name === 'main' &&
      method.returns === 'void' &&
      method.parameters.join() === 'java.lang.String[]' &&
      is(method, Access.public) &&
      is(method, Access.static),
  );
}
