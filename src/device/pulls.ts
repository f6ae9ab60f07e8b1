// --pull: brings back the files that the run has made or changed.
import { createWriteStream, existsSync, mkdirSync, statSync } from 'node:fs';
import { basename, dirname, join, posix, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { pullFile } from '../adb/files.js';
import { runShell } from '../adb/shell.js';
import { firstFew, unique } from '../core/collections.js';
import { messageOf, UserError } from '../core/errors.js';
import { quote } from '../core/shell-quote.js';
import type { Payload } from './payload.js';
import type { DeviceSession } from './session.js';
import { parseTransfer, type Transfer } from './transfer.js';

/** A file's path, and what any write to it changes. */
type Stamps = Map<string, string>;

export class Pulls {
  readonly #pulls: Transfer[];
  readonly #untouched = new Map<DeviceSession, Stamps>();
  readonly #firstSendings = new Map<DeviceSession, Promise<void>>();

  constructor(values: string[]) {
    this.#pulls = values.map((value) => parseTransfer('pull', value));
  }

  /** Before any test, for what lies outside the run's folder. */
  noteOld(session: DeviceSession, modules: Payload[]): Promise<void> {
    return this.#note(session, modules, () => true);
  }

  /** The project's files are sent once. By the time of a later module's pushes, tests may have run. */
  async noteSent(session: DeviceSession, modules: Payload[], pushed: string[]): Promise<void> {
    const first = this.#firstSendings.get(session);
    const paths = new Set(pushed);
    const isSent = (path: string): boolean => (first ? paths.has(path) : path.startsWith(`${session.filesFolder}/`));
    const noting = this.#note(session, modules, isSent);
    if (!first) this.#firstSendings.set(session, noting);
    await Promise.all([first, noting]);
  }

  /** Returns a warning for each path that the run did not leave. Each of several devices has a folder of its own. */
  async fetch(session: DeviceSession, modules: Payload[], isOneOfMany: boolean): Promise<string[]> {
    const { serial } = session.device;
    const warnings: string[] = [];
    const losses: string[] = [];
    for (const pull of this.#pulls) {
      const host = isOneOfMany ? inFolderOf(serial, pull.host) : pull.host;
      let isThere = false;
      for (const root of rootsOf(session, modules, pull)) {
        const stamps = await stampsIn(session, root);
        isThere ||= stamps !== undefined;
        for (const [path, stamp] of stamps ?? []) {
          if (this.#untouched.get(session)?.get(path) === stamp) continue;
          const name = path === root ? (namesFolder(host) ? posix.basename(root) : '') : path.slice(root.length);
          // On Windows a backslash in a device's file name would be a folder, possibly `..`.
          const target = join(host, sep === '/' ? name : name.replaceAll(sep, '_'));
          try {
            mkdirSync(dirname(target), { recursive: true });
            await pullFile(session.device, path, (content) => pipeline(content, createWriteStream(target)));
          } catch (error) {
            losses.push(`--pull cannot copy ${path} to ${target} (${messageOf(error)})`);
          }
        }
      }
      if (!isThere) warnings.push(`--pull: ${pull.device} is not on ${serial}, or cannot be read`);
    }
    if (losses.length > 0) throw new UserError(firstFew(losses).join('\n'), 'give it a writable place with room');
    return warnings;
  }

  async #note(session: DeviceSession, modules: Payload[], isWanted: (path: string) => boolean): Promise<void> {
    const untouched = this.#untouched.get(session) ?? new Map<string, string>();
    this.#untouched.set(session, untouched);
    for (const root of this.#pulls.flatMap((pull) => rootsOf(session, modules, pull))) {
      for (const [path, stamp] of (await stampsIn(session, root)) ?? []) if (isWanted(path)) untouched.set(path, stamp);
    }
  }
}

function rootsOf(session: DeviceSession, modules: Payload[], { device }: Transfer): string[] {
  return unique(modules.map((module) => posix.resolve(session.workFolderOf(module), device)));
}

/** Undefined if there is no such path. A name may hold line breaks, so a mark that none has parts the files. */
async function stampsIn({ device }: DeviceSession, root: string): Promise<Stamps | undefined> {
  const script = `find -H ${quote(root)} -type f -exec stat -L -c '//%y %s %i//%n' {} + 2>/dev/null`;
  const { output, status } = await runShell(device, script);
  const files = [...output.matchAll(/\/\/([^/]+)\/\/(\/.*?)\n(?=\/\/|$)/gs)];
  const stamps = new Map(files.map(([, stamp = '', path = '']) => [path, stamp]));
  return status === 0 || stamps.size > 0 ? stamps : undefined;
}

function inFolderOf(serial: string, host: string): string {
  const folder = serial.replace(/[^\w.-]/g, '_');
  return namesFolder(host) ? join(host, folder, sep) : join(dirname(host), folder, basename(host));
}

function namesFolder(host: string): boolean {
  return /[\\/]$/.test(host) || (existsSync(host) && statSync(host).isDirectory());
}
