// --push: data files for the run's working folder.
import { accessSync, constants, createReadStream, existsSync, mkdirSync } from 'node:fs';
import { copyFileSync, readdirSync, statSync, type Stats } from 'node:fs';
import { basename, dirname, join, posix, sep } from 'node:path';
import { DeviceFileError, pushFile } from '../adb/files.js';
import { codeOf, UserError } from '../core/errors.js';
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

/** Returns the paths on the device. */
export async function pushData(session: DeviceSession, pushes: Transfer[], workFolder: string): Promise<string[]> {
  const paths: string[] = [];
  for (const { source, target, stats } of pushedFiles(pushes)) {
    const path = posix.resolve(workFolder, target);
    if (!`${path}/`.startsWith(`${session.filesFolder}/`)) {
      throw new UserError(
        `--push ${source}:${target} leads out of the run's files`,
        'give a relative path for the device',
      );
    }
    paths.push(path);
    try {
      if (stats.isDirectory()) await session.ask(`mkdir -p ${quote(path)}`);
      else await pushFile(session.device, createReadStream(source), path, (stats.mode & 0o100) | 0o600);
    } catch (error) {
      throw error instanceof DeviceFileError ? cannotWrite(session, error.message) : error;
    }
  }
  return paths;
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
