// Asks git which files a repository ignores.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { foldersUpFrom, isInside, labelOf, withScratchFolder } from '../../build/files.js';
import { UserError } from '../../core/errors.js';

/** The folder itself if it is in none, or only in one that ignores it or that holds the user's whole home. */
export async function repositoryOf(folder: string): Promise<string> {
  const top = foldersUpFrom(folder).find(isRepository);
  if (top === undefined || top === folder || isInside(top, homedir())) return folder;
  return (await ignoredIn(top)).some((path) => isInside(path, folder)) ? folder : top;
}

export function isRepository(folder: string): boolean {
  return existsSync(join(folder, '.git'));
}

/** Files and folders. A download has a `.gitignore` and no repository, so git gets an empty one. */
export function ignoredIn(folder: string): Promise<string[]> {
  return untrackedIn(folder, '--ignored', '--exclude-standard');
}

export function untrackedIn(folder: string, ...conditions: string[]): Promise<string[]> {
  return withScratchFolder(async (empty) => {
    for (const name of ['objects', 'refs']) mkdirSync(join(empty, name));
    writeFileSync(join(empty, 'HEAD'), 'ref: refs/heads/main\n');
    const where = ['--git-dir', isRepository(folder) ? '.git' : empty, '--work-tree', '.'];
    const question = ['ls-files', '-z', '--others', ...conditions, '--directory'];
    const { failed, stdout, stderr, shortMessage } = await execa('git', [...where, ...question], {
      cwd: folder,
      reject: false,
    });
    if (!failed) return stdout.split('\0').flatMap((name) => (name === '' ? [] : resolve(folder, name)));
    throw new UserError(
      `git cannot tell which files of ${labelOf(folder)} must stay off the device: ${stderr || shortMessage}`,
      'install git or mend the repository; --no-build-settings sends no files',
    );
  });
}
