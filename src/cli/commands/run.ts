import { basename, extname, resolve } from 'node:path';
import { UserError } from '../../core/errors.js';
import { simpleName } from '../../core/test-id.js';
import { withFolderBuild } from '../../inputs/folder-build.js';
import { claimReportFile } from '../../report/report-file.js';
import { LazyRunFolder } from '../../report/saved/lazy-run-folder.js';
import { openConsole } from '../../report/terminal/console.js';
import { coloredLogEntry } from '../../report/terminal/log-line.js';
import { profileLines } from '../../report/terminal/measured-lines.js';
import { problemLines } from '../../report/terminal/problem.js';
import { visibleMessage } from '../../report/visible-text.js';
import type { Debugger } from '../../execute/art/debugger.js';
import type { RunEvent } from '../../events/events.js';
import { runProgram } from '../../run/program-run.js';
import { interruptSignal } from '../interrupt.js';
import type { Options } from '../option-table.js';
import { profilePageOf } from '../profile-page.js';
import { readSettings, type Arguments, type Settings } from '../settings.js';
import { withDevice } from '../with-device.js';
import { traceFor } from '../test-on-console.js';

const INPUT_BY_EXTENSION = new Map<string, 'src' | 'apk' | 'classpath'>([
  ['.java', 'src'],
  ['.kt', 'src'],
  ['.apk', 'apk'],
  ['.dex', 'apk'],
  ['.jar', 'classpath'],
]);

export async function runCommand(argv: Arguments): Promise<number> {
  const settings = await withProgramFile(await readSettings(argv), argv.file);
  const signal = interruptSignal();
  return withDevice(
    withFolderBuild(settings.options, settings.projectFolder),
    (options) => runOnConsole({ ...settings, options }, signal),
    signal,
  );
}

/** `Hello.java` is short for `--src Hello.java`, and takes the place of the config's own code. */
export async function withProgramFile(settings: Settings, file: unknown): Promise<Settings> {
  if (typeof file !== 'string') return settings;
  const key = INPUT_BY_EXTENSION.get(extname(file).toLowerCase());
  if (key === undefined) {
    throw new UserError(
      `${file} is no .java, .kt, .jar, .apk or .dex file`,
      "name a class with --main, and put the program's arguments after --",
    );
  }
  const { flags, options } = settings;
  const own: Partial<Options> = {
    src: flags.src ?? [],
    apk: flags.apk ?? [],
    gradle: flags.gradle ?? [],
    maven: flags.maven ?? [],
    module: flags.module ?? [],
  };
  const changed = { ...options, ...own, main: flags.main };
  changed[key] = [resolve(file), ...changed[key]];
  // With other code beside it, the file says which main is meant.
  const isAlone = [changed.src, changed.apk, changed.classpath, changed.gradle, changed.maven].flat().length === 1;
  if (key === 'src' && !isAlone) changed.main ??= basename(file, extname(file)) + (extname(file) === '.kt' ? 'Kt' : '');
  if (key === 'classpath') changed.main ??= await mainClassOfJar(file);
  return { ...settings, options: changed };
}

/** What `java -jar` would run. The build says what is wrong with a jar that cannot be read. */
async function mainClassOfJar(path: string): Promise<string | undefined> {
  const { withZip } = await import('../../core/zip.js');
  const manifest = await withZip(path, path, (zip) => zip.read('META-INF/MANIFEST.MF')).catch(() => '');
  return /^Main-Class: *(\S+)/im.exec(manifest.toString().replace(/\r?\n /g, ''))?.[1];
}

/** Stdout is the program's alone, and so is stderr unless there is something to report. */
export async function runOnConsole(
  { options, flags, rest, projectFolder }: Settings,
  signal: AbortSignal,
  attached?: Debugger,
): Promise<number> {
  const console = await openConsole(process.stderr);
  const emit = (event: RunEvent): void => {
    if (event.type === 'progress' && options.verbose) console.error(visibleMessage(event.message));
    else if (event.type === 'progress') console.status([visibleMessage(event.message)]);
    else if (event.type === 'notice') console.error(`note: ${visibleMessage(event.message)}`);
    else if (event.type === 'live-log') console.error(coloredLogEntry(event.entry, console.colors));
  };
  const folder = new LazyRunFolder(options.out, projectFolder);
  const page = profilePageOf({ flags });
  if (page !== undefined) claimReportFile(page, '--html');
  const { stdin, stdout, stderr } = process;
  const onStart = (): void => console.status([]);
  const program = { main: options.main, arguments: rest, stdin, stdout, stderr, debugger: attached, onStart };
  const environment = {
    emit,
    signal,
    projectFolder,
    outputs: [],
    trace: traceFor(options, console),
    saveCrashReport: folder.saveCrashReport,
    pathInRun: folder.pathInRun,
  };
  const profiler = flags.profile
    ? (await import('../../features/profile/profile.js')).profiler(environment)
    : undefined;
  const running = runProgram(options, { ...program, profiler }, environment).finally(() => (onStart(), folder.close()));
  const { mainClass, status, crash, crashReport, profile } = await running;
  if (profile) console.error(profileLines(profile, console.colors).join('\n'));
  if (page !== undefined) {
    (await import('../../report/html/html-profile.js')).writeProfilePage(page, profile ? [[mainClass, profile]] : []);
  }
  if (crash) {
    const attempt = { verdict: 'crashed' as const, durationMs: 0, reason: crash.diagnosis.summary, crash, crashReport };
    console.error(problemLines(simpleName(mainClass), attempt, console.colors).join('\n'));
  }
  return status;
}
