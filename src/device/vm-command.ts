// The command line of a VM.
import { DeviceError } from '../core/errors.js';
import { FILES_ROOT } from '../core/project-files.js';
import type { Deployment } from './deploy.js';
import type { VmOptions } from './options.js';
import { bitsOf, hasOldArt } from './probe.js';
import type { DeviceSession } from './session.js';

export interface VmCommand {
  workFolder: string;
  /** `NAME=value`. */
  environment: string[];
  words: string[];
}

export interface VmTarget {
  session: DeviceSession;
  deployment: Deployment;
  abi: string;
}

const MODE_FLAGS = {
  interpreter: ['-Xint', '-Xusejit:false'],
  // A test is over long before a method is hot, so the JIT has to compile each at its first call.
  jit: ['-Xusejit:true', '-Xjitthreshold:0'],
  aot: ['-Xusejit:false'],
};
/**
 * app_process adds `-Xusejit:true` after our flags, and ART refuses that beside `-Xint`. So there the JIT stays on, but
 * takes every method for too large to compile.
 */
const IDLE_JIT = ['-Xusejit:false', '-Xcompiler-option', '--huge-method-max=0'];
const APP_PROCESS_MODE_FLAGS = { interpreter: IDLE_JIT, jit: MODE_FLAGS.jit, aot: IDLE_JIT };
/** As phones set them for apps. With dalvikvm's own, ART collects garbage after every megabyte or two. */
const ROOM_TO_GROW = ['-XX:HeapMaxFree=32m', '-XX:HeapMinFree=8m'];
const LIBRARY_PATH = 'java.library.path=';

/** The bytes in a size such as `8m`, or undefined if it is none. */
export function parseSize(size: string): number | undefined {
  const [, digits, unit = ''] = /^(\d+)([kmg]?)b?$/i.exec(size.trim()) ?? [];
  return digits === undefined ? undefined : Number(digits) * 1024 ** ['', 'k', 'm', 'g'].indexOf(unit.toLowerCase());
}

export function heapFlag({ heap }: VmOptions): string {
  return `-Xmx${Math.ceil((parseSize(heap) ?? 0) / 1024)}k`;
}

/** ART refuses a -D without `=`. */
export function propertyFlags(define: string[]): string[] {
  return define.map((property) => `-D${property}${property.includes('=') ? '' : '='}`);
}

/** `main` is one of the runner's classes; its first arguments are the VM's own folder and the stack size. */
export function vmCommand(
  { session, deployment, abi }: VmTarget,
  options: VmOptions,
  start: {
    main: string;
    folder: string;
    arguments?: string[];
    flags?: string[];
    folderOnClassPath?: boolean;
    temporary?: string;
  },
): VmCommand {
  const isDalvikvm = options.launcher !== 'app_process';
  const name = `${isDalvikvm ? 'dalvikvm' : 'app_process'}${bitsOf(abi)}`;
  const launcher = session.facts.programs.get(name);
  if (launcher === undefined) {
    throw new DeviceError(`${session.device.serial} has no ${name}`, 'leave out --launcher, or use another device');
  }
  const work = deployment.workFolder;
  const { temporary = work } = start;
  const placed = (word: string): string => word.replaceAll(FILES_ROOT, () => session.filesFolder);
  const define = options.define.map(placed);
  const env = options.env.map(placed);
  const ownLibraries = define.findLast((property) => property.startsWith(LIBRARY_PATH));
  const libraryPath = [...(ownLibraries ? [ownLibraries.slice(LIBRARY_PATH.length)] : []), ...deployment.libraryPath];
  const isOld = hasOldArt(session.facts);
  // There even the platform's own libraries, such as that of its cryptography, are looked for on this path alone.
  if (isOld && libraryPath.length > 0) libraryPath.push(...platformLibraryFolders(abi));
  const flags = [
    heapFlag(options),
    ...ROOM_TO_GROW,
    ...(isOld ? oldArtFlags(options) : []),
    ...(options.mode ? (isDalvikvm ? MODE_FLAGS : APP_PROCESS_MODE_FLAGS)[options.mode] : []),
    ...(options.checkJni ? ['-Xcheck:jni'] : []),
    ...propertyFlags([`java.io.tmpdir=${temporary}`, `user.home=${work}`, ...define]),
    ...(libraryPath.length > 0 ? [`-D${LIBRARY_PATH}${libraryPath.join(':')}`] : []),
    ...(start.flags ?? []),
    ...options.vmArg,
  ];
  const classPath = [...deployment.classPath, ...(start.folderOnClassPath ? [start.folder] : [])].join(':');
  const main = [`dev.artrun.runner.${start.main}`, start.folder, String(parseSize(options.stackSize))];
  return {
    workFolder: work,
    environment: [`HOME=${work}`, `TMPDIR=${temporary}`, ...(isDalvikvm ? [] : [`CLASSPATH=${classPath}`]), ...env],
    // app_process wants a folder's name before the class, and ignores it.
    words: [
      launcher,
      ...flags,
      ...(isDalvikvm ? ['-cp', classPath] : ['/system/bin']),
      ...main,
      ...(start.arguments ?? []),
    ],
  };
}

/** What later versions do by themselves: they have a JIT, and do not wait for dex2oat when they open a new archive. */
function oldArtFlags({ mode, vmArg }: VmOptions): string[] {
  return ['-Xnodex2oat', ...(mode === undefined && !vmArg.includes('-Xint') ? ['-Xusejit:true'] : [])];
}

function platformLibraryFolders(abi: string): string[] {
  return ['/system', '/vendor'].map((partition) => `${partition}/${bitsOf(abi) === 64 ? 'lib64' : 'lib'}`);
}
