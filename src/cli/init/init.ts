// `artrun init`: writes a config, a Gradle plugin, an emulator job and attach settings that suit the project.
import { appendFileSync, existsSync, lstatSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { codeOf, messageOf, UserError } from '../../core/errors.js';
import { packageFile } from '../../core/package-root.js';
import { detectProject, type Project } from './detect-project.js';
import { gradlePluginSetup } from './gradle-plugin.js';
import { installSource } from './install-source.js';
import { ownSource } from './own-source.js';
import { template } from './template.js';
import { launchFileWithAttach } from './vscode-launch.js';
import { repositoryOf, workflowText } from './workflow.js';

export interface InitOptions {
  folder: string;
  /** A git URL, or a tarball's URL or path. A relative path starts at `folder`. */
  from?: string;
  force: boolean;
  ide: ('vscode' | 'intellij')[];
  /** Whether a Gradle build gets the plugin. */
  gradlePlugin?: boolean;
  /** The package whose origin serves if there is no `from`; by default this one. */
  packageFolder?: string;
}

export interface InitResult {
  /** Relative to the folder. */
  written: string[];
  notes: string[];
}

const LOCAL_SCHEMA = './node_modules/artrun/artrun.schema.json';
const NO_SOURCE =
  'wrote no GitHub Actions job: artrun is on no registry, and this copy came from no place that a job can reach, so give --from the git URL or tarball to install it from';

export function initProject(options: InitOptions): Promise<InitResult> {
  return Promise.resolve(options)
    .then(writeFiles)
    .catch((error: unknown) => {
      if (codeOf(error) === undefined) throw error;
      throw new UserError(
        `cannot set up ${options.folder} (${messageOf(error)})`,
        'check the path and its permissions',
      );
    });
}

function writeFiles(options: InitOptions): InitResult {
  const folder = resolve(options.folder);
  if (!statSync(folder).isDirectory()) throw new UserError(`${folder} is not a folder`, "name the project's folder");
  const project = detectProject(folder);
  const notes: string[] = [];
  // Every text is made before any is written, so that bad input leaves the project as it was.
  const texts = new Map<string, string>();
  const add = (file: string, makeText: () => string, forcing = 'replaces it'): boolean => {
    const isKept = !options.force && lstatSync(file, { throwIfNoEntry: false }) !== undefined;
    if (isKept) notes.push(`kept the existing ${relative(folder, file)}; --force ${forcing}`);
    else texts.set(file, makeText());
    return !isKept;
  };

  if (add(join(folder, 'artrun.config.json'), () => configText(project, folder))) {
    notes.push(...project.notes);
  }
  const plugin =
    options.gradlePlugin && project.tool === 'gradle' ? gradlePluginSetup(folder, options.force) : undefined;
  for (const [file, text] of plugin?.texts ?? []) texts.set(file, text);
  notes.push(...(plugin?.notes ?? []));

  const repository = repositoryOf(folder);
  const workflow = join(repository, '.github', 'workflows', 'artrun.yml');
  const source =
    options.from === undefined
      ? ownSource(options.packageFolder ?? packageFile(), repository)
      : installSource(options.from, folder, repository);
  if (source === undefined) {
    if (!existsSync(workflow)) notes.push(NO_SOURCE);
  } else if (add(workflow, () => workflowText(project, source.spec, folder, repository))) notes.push(...source.notes);
  const launch = join(folder, '.vscode', 'launch.json');
  if (options.ide.includes('vscode')) add(launch, () => launchFileWithAttach(launch), 'adds the attach settings to it');
  if (options.ide.includes('intellij'))
    add(join(folder, '.run', 'artrun.run.xml'), () => template('intellij-attach.xml'));

  for (const [file, text] of texts) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text);
  }
  // Last, so that the build never names a script that could not be written.
  for (const [file, text] of plugin?.additions ?? []) appendFileSync(file, text);
  const written = [...texts.keys(), ...(plugin?.additions.keys() ?? [])];
  return { written: written.map((file) => relative(folder, file)), notes };
}

function configText(project: Project, folder: string): string {
  const config = {
    // A global install's schema is at a path of this machine, which has no place in a shared file.
    ...(existsSync(join(folder, LOCAL_SCHEMA)) && { $schema: LOCAL_SCHEMA }),
    ...project.inputs,
  };
  return `${JSON.stringify(config, undefined, 2)}\n`;
}
