// A program cannot be started over as a test can, so its need for the framework's natives is read from its code.
import { cachedJson } from '../../dex/cached-json.js';
import type { MaybeReadArchive } from '../../dex/read-archive.js';

/** The classes of the framework that are of no use without their natives. */
const NATIVE_CLASSES = [
  ...['Binder', 'Build', 'Debug', 'Handler', 'HandlerThread', 'Looper', 'MemoryFile', 'Parcel', 'Process'],
  ...['ServiceManager', 'SharedMemory', 'SystemClock', 'SystemProperties', 'Trace'],
]
  .map((name) => `android.os.${name}`)
  .concat('android.util.Log', 'android.database.sqlite.SQLiteDatabase', 'android.graphics.Bitmap');

/** The first such class that the main class leads to. */
export async function frameworkNeedOfProgram(
  archives: MaybeReadArchive[],
  mainClass: string,
): Promise<string | undefined> {
  const inputs = [archives.map(({ hash }) => hash), mainClass];
  return (await cachedJson('program-natives', inputs, () => search(archives, mainClass))) ?? undefined;
}

async function search(archives: MaybeReadArchive[], mainClass: string): Promise<string | null> {
  const [{ ClassPath }, { referencesOf }] = await Promise.all([
    import('../../dex/class-path.js'),
    import('../../dex/references.js'),
  ]);
  const classPath = await ClassPath.open(archives);
  if (!NATIVE_CLASSES.some((name) => classPath.mentions(name))) return null;
  const reached = new Set(classPath.findAll([mainClass]));
  for (const type of reached) {
    const used = type.methods.flatMap(referencesOf).filter(({ member }) => member !== undefined);
    const names = [type.superclass ?? '', ...used.map(({ className }) => className)];
    const need = names.find((name) => NATIVE_CLASSES.includes(name.replace(/\$.*/, '')));
    if (need !== undefined) return need;
    for (const next of classPath.findAll(names)) reached.add(next);
  }
  return null;
}
