// A jar that only names a class path. Its manifest holds any number of paths, in any script, on any system.
import { statSync } from 'node:fs';
import { sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { writeZip } from '../../build/zip-writer.js';

/** A manifest's line has 72 bytes, of which a continued one spends the first on a space. */
const LINE = /.{1,70}/g;

export function writeClassPathJar(jar: string, classPath: string[]): Promise<void> {
  const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
  const urls = classPath.map((path) => pathToFileURL(isFolder(path) ? path + sep : path).href);
  const manifest = `Manifest-Version: 1.0\r\n${`Class-Path: ${urls.join(' ')}`.match(LINE)?.join('\r\n ')}\r\n`;
  return writeZip(jar, new Map([['META-INF/MANIFEST.MF', Buffer.from(manifest)]]), { compress: false });
}
