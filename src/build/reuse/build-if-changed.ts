// Runs Maven or Gradle, unless all that it read and made the last time is as it was then.
import { hashFile, hashValue } from '../../core/hash.js';
import { packageFile } from '../../core/package-root.js';
import { grouped } from '../../core/words.js';
import type { BuiltProject } from '../built-project.js';
import { isInside, labelOf, statOf } from '../files.js';
import type { Build } from '../request.js';
import { findJdk } from '../tools/jdk.js';
import { readRecord, writeRecord, type BuildRecord } from './build-record.js';
import { stampOutputs, stampProject, type Footprint } from './footprint.js';
import { differences, MAX_STAMPED_FILES, stampAll, TooManyFiles, type Stamps } from './stamps.js';

/** Raise it when the same build would get another record. */
const REVISION = 1;
/** A shell changes these from one command to the next. */
const RESTLESS_VARIABLES = ['_', 'OLDPWD'];
/** The clock of files lags behind the system's. */
const CLOCK_LAG_MS = 20;
const TOO_MANY = `it has over ${grouped(MAX_STAMPED_FILES)} files`;

export interface ProjectBuild {
  /** Such as `building app with Gradle`. */
  title: string;
  root: string;
  /** All that tells this build from another of the same project. */
  identity: unknown;
  /** `misleading` are the last run's build folders, if an input has changed and yet is no newer than they are. */
  run(misleading: string[]): Promise<{ project: BuiltProject; footprint: Footprint }>;
}

interface Changes {
  inputs: string[];
  elsewhere: string[];
  outputs: string[];
}

export async function buildIfChanged(build: Build, job: ProjectBuild): Promise<BuiltProject> {
  const ofArtrun = [REVISION, process.versions.v8, hashFile(packageFile('package.json'))];
  const key = hashValue([ofArtrun, job.root, job.identity, build.purpose, build.buildSettings, process.cwd()]);
  const variables = Object.entries(process.env).filter(([name]) => !RESTLESS_VARIABLES.includes(name));
  const setup = hashValue([await findJdk(), variables.sort()]);
  const last = readRecord(key);
  const startedAt = Date.now() - CLOCK_LAG_MS;
  const ignored = [...(last?.footprint.buildFolders ?? []), ...(build.outputs ?? [])];
  const inputs = unlessTooMany(() => stampProject(job.root, ignored));
  const changes = last && inputs && unlessTooMany(() => changesSince(last, inputs, build));

  const objection = last && objectionTo(last, setup, changes, build);
  if (last?.project && changes && objection === undefined) {
    const compiler = build.editCompilers?.of(key, last);
    if (changes.inputs.length === 0) return last.project;
    const edited = await compiler?.compile(build, changes.inputs);
    if (edited) return { ...last.project, edited };
  }

  const reason = objection ?? (changes && firstOf(changes.inputs));
  build.onProgress(reason ? `${job.title} (${reason})` : job.title);
  build.editCompilers?.forget(key);
  const unfinished = { setup, inputs: inputs ?? new Map(), elsewhere: new Map(), outputs: new Map() };
  if (last) writeRecord(key, { ...unfinished, footprint: last.footprint, elsewhere: last.elsewhere });
  const { project, footprint } = await job.run(
    last && changes && misleads(changes, last) ? last.footprint.buildFolders : [],
  );
  const stamps = inputs && unlessTooMany(() => stampsAfter(build, project, footprint, inputs, startedAt));
  const record = {
    ...{ ...unfinished, ...stamps, project, finishedAt: Date.now() },
    footprint: stamps ? footprint : { ...footprint, doubt: TOO_MANY },
  };
  writeRecord(key, record);
  if (record.footprint.doubt === undefined) build.editCompilers?.of(key, record);
  return project;
}

/** Why the build has to run, whatever has become of the project's own files. */
function objectionTo(last: BuildRecord, setup: string, changes: Changes | undefined, build: Build): string | undefined {
  if (build.rebuild) return '--rebuild';
  if (last.project === undefined) return 'the last build did not succeed';
  if (last.footprint.doubt !== undefined) return `every time, as ${last.footprint.doubt}`;
  if (changes === undefined) return `every time, as ${TOO_MANY}`;
  if (last.setup !== setup) return 'the JDK or an environment variable has changed';
  return firstOf([...changes.elsewhere, ...changes.outputs]);
}

function firstOf([path]: string[]): string | undefined {
  return path && `${labelOf(path)} has changed`;
}

function changesSince(last: BuildRecord, inputs: Stamps, { outputs = [] }: Build): Changes {
  const { made, read } = pathsOf(last.project, last.footprint);
  return {
    inputs: differences(last.inputs, inputs),
    elsewhere: differences(last.elsewhere, stampAll(read)),
    outputs: differences(last.outputs, stampOutputs(last.footprint.buildFolders, made, outputs)),
  };
}

/** What lies outside the project is known only now, so its times must tell whether it changed under the build. */
function stampsAfter(
  { outputs = [] }: Build,
  project: BuiltProject,
  footprint: Footprint,
  before: Stamps,
  startedAt: number,
): Pick<BuildRecord, keyof Changes> {
  const { made, read } = pathsOf(project, footprint);
  return {
    inputs: new Map([...before].filter(([path]) => !isBuilt(path, footprint))),
    elsewhere: stampAll(read, { unsettledFrom: startedAt }),
    outputs: stampOutputs(footprint.buildFolders, made, outputs),
  };
}

function pathsOf(project: BuiltProject | undefined, footprint: Footprint): { made: string[]; read: string[] } {
  const entries = project?.entries.map(({ path }) => path) ?? [];
  return {
    made: entries.filter((path) => isBuilt(path, footprint)),
    read: [...footprint.elsewhere, ...entries.filter((path) => !isBuilt(path, footprint))],
  };
}

function isBuilt(path: string, { buildFolders }: Footprint): boolean {
  return buildFolders.some((folder) => path.startsWith(folder) && isInside(folder, path));
}

/** Such as a file that was saved during the last build, or put back with its old time, or a library. */
function misleads({ inputs, elsewhere }: Changes, { finishedAt = Infinity, elsewhere: known }: BuildRecord): boolean {
  const isOld = (path: string): boolean => (statOf(path)?.mtimeMs ?? Infinity) <= finishedAt;
  return inputs.some(isOld) || elsewhere.some((path) => path.endsWith('.jar') && known.has(path));
}

function unlessTooMany<T>(stamp: () => T): T | undefined {
  try {
    return stamp();
  } catch (error) {
    if (error instanceof TooManyFiles) return undefined;
    throw error;
  }
}
