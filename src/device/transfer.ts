// --push and --pull: data files to and from the run's working folder.
import { accessSync, constants, createReadStream, createWriteStream, existsSync, mkdirSync } from 'node:fs';
import { copyFileSync, readdirSync, statSync, type Stats } from 'node:fs';
import { basename, dirname, join, posix, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { DeviceFileError, pullFile, pushFile } from '../adb/files.js';
import { runShell } from '../adb/shell.js';
import { codeOf, messageOf, UserError } from '../core/errors.js';
import { quote } from '../core/shell-quote.js';
import { cannotWrite } from './device-cache.js';
import type { DeviceSession } from './session.js';

export interface Transfer {
  host: string;
  device: string;
}

/** The device's path holds no colon, so that the host's can have a drive. */
export function parseTransfer(flag: 'push' | 'pull', value: string): Transfer {
  const colon = flag === 'push' ? value.lastIndexOf(':') : value.indexOf(':');
  const sides = [value.slice(0, Math.max(colon, 0)), value.slice(colon + 1)];
  const [host, device] = flag === 'push' ? sides : sides.reverse();
  if (!host || !device) {
    throw new UserError(`--${flag} ${value} lacks a side`, `write ${flag === 'push' ? 'HOST:DEVICE' : 'DEVICE:HOST'}`);
  }
  return { host, device };
}

export interface PushedFile {
  source: string;
  /** Relative to the working folder, with `/`. */
  target: string;
  stats: Stats;
}

/** Every file and folder that the pushes stand for. */
export function pushedFiles(pushes: Transfer[]): PushedFile[] {
  return pushes.flatMap(({ host, device }) => {
    try {
      const isFolder = statSync(host).isDirectory();
      const root = posix.join(device, !isFolder && /(^|\/)\.?$/.test(device) ? basename(host) : '');
      return ['', ...(isFolder ? readdirSync(host, { recursive: true, encoding: 'utf8' }) : [])].map((name) => {
        const source = join(host, name);
        accessSync(source, constants.R_OK);
        return { source, target: posix.join(root, ...name.split(sep)), stats: statSync(source) };
      });
    } catch (error) {
      const { path = host } = error as NodeJS.ErrnoException;
      const isMissing = codeOf(error) === 'ENOENT';
      throw new UserError(
        `--push: ${isMissing ? 'no such file or folder' : `cannot read (${codeOf(error)})`}: ${path}`,
      );
    }
  });
}

export async function pushData(session: DeviceSession, pushes: Transfer[], workFolder: string): Promise<void> {
  for (const { source, target, stats } of pushedFiles(pushes)) {
    const path = posix.resolve(workFolder, target);
    if (!`${path}/`.startsWith(`${session.filesFolder}/`)) {
      throw new UserError(
        `--push ${source}:${target} leads out of the run's files`,
        'give a relative path for the device',
      );
    }
    try {
      if (stats.isDirectory()) await session.ask(`mkdir -p ${quote(path)}`);
      else await pushFile(session.device, createReadStream(source), path, (stats.mode & 0o100) | 0o600);
    } catch (error) {
      throw error instanceof DeviceFileError ? cannotWrite(session, error.message) : error;
    }
  }
}

/** The same pull, kept apart from those of other devices. */
export function inFolderOf(serial: string, { host, device }: Transfer): Transfer {
  const folder = serial.replace(/[^\w.-]/g, '_');
  return { device, host: namesFolder(host) ? join(host, folder, sep) : join(dirname(host), folder, basename(host)) };
}

function namesFolder(host: string): boolean {
  return /[\\/]$/.test(host) || (existsSync(host) && statSync(host).isDirectory());
}

/** Returns a warning for each path that the run did not leave. */
export async function pullData(session: DeviceSession, pulls: Transfer[], workFolders: string[]): Promise<string[]> {
  const warnings: string[] = [];
  for (const { host, device } of pulls) {
    const found: [root: string, path: string][] = [];
    let isThere = false;
    for (const root of new Set(workFolders.map((folder) => posix.resolve(folder, device)))) {
      const { output, status } = await runShell(session.device, `find -H ${quote(root)} -type f -print0`);
      for (const path of output.split('\0')) if (path.startsWith(root)) found.push([root, path]);
      isThere ||= status === 0;
    }
    if (!isThere) warnings.push(`--pull: ${device} is not on ${session.device.serial}, or cannot be read`);
    for (const [root, path] of found) {
      const name = path === root ? (namesFolder(host) ? posix.basename(root) : '') : path.slice(root.length);
      // On Windows a backslash in a device's file name would be a folder, possibly `..`.
      const target = join(host, sep === '/' ? name : name.replaceAll(sep, '_'));
      try {
        mkdirSync(dirname(target), { recursive: true });
        await pullFile(session.device, path, (content) => pipeline(content, createWriteStream(target)));
      } catch (error) {
        warnings.push(`--pull: cannot copy ${path} to ${target} (${messageOf(error)})`);
      }
    }
  }
  return warnings;
}

/** For a JVM on the host, in whose folder no file is replaced. Returns the files and folders that it has added. */
export function copyPushes(pushes: Transfer[], folder: string): string[] {
  const added: string[] = [];
  for (const { source, target, stats } of pushedFiles(pushes)) {
    const path = join(folder, target);
    if (existsSync(path)) continue;
    const outermost = mkdirSync(stats.isDirectory() ? path : dirname(path), { recursive: true });
    if (!stats.isDirectory()) copyFileSync(source, path);
    added.push(outermost ?? path);
  }
  return added;
}
