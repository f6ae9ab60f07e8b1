// What sets up the Gradle plugin: a copy of its scripts, and one line in the build's settings.
// With a copy, the build names no path of this machine, and still works for those who have no artrun.
import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { isFile } from '../../build/files.js';
import { packageFile } from '../../core/package-root.js';

export interface PluginSetup {
  /** Whole files, by path. */
  texts: Map<string, string>;
  /** What goes at the end of a file, whose other bytes stay as they are. */
  additions: Map<string, string>;
  notes: string[];
}

const ENTRY = 'gradle/artrun/plugin.gradle';
const MARK = '// Written by `artrun init`, which updates this file as long as it starts with this line.';
/** In the order in which Gradle prefers them. */
const SETTINGS = ['settings.gradle', 'settings.gradle.kts'];
const OLDEST_GRADLE = { major: 8, minor: 13 };

export function gradlePluginSetup(folder: string, force: boolean): PluginSetup {
  const isKotlin = !isFile(join(folder, 'build.gradle'));
  const settings = settingsAbove(folder) ?? join(folder, isKotlin ? 'settings.gradle.kts' : 'settings.gradle');
  const root = dirname(settings);
  const setup: PluginSetup = { texts: new Map(), additions: new Map(), notes: [] };
  // Latin-1 reads any bytes, and only ASCII matters here.
  const before = existsSync(settings) ? readFileSync(settings, 'latin1') : '';
  const oldGradle = wrapperTooOld(root);
  const obstacle = before.includes('\0')
    ? `${relative(folder, settings)} is not in UTF-8`
    : oldGradle && `it needs Gradle ${OLDEST_GRADLE.major}.${OLDEST_GRADLE.minor}, and the wrapper has ${oldGradle}`;
  if (obstacle) return { ...setup, notes: [`set up no Gradle plugin: ${obstacle}`] };

  const source = packageFile('templates', 'gradle');
  for (const name of readdirSync(source)
    .filter((it) => it !== 'init.gradle')
    .sort()) {
    const file = join(root, dirname(ENTRY), name);
    const text = `${MARK}\n${readFileSync(join(source, name), 'utf8')}`;
    const isNew = lstatSync(file, { throwIfNoEntry: false }) === undefined;
    const present = isFile(file) ? readFileSync(file, 'utf8').replaceAll('\r\n', '\n') : '';
    if (present === text) continue;
    if (isNew || force || present.startsWith(MARK)) setup.texts.set(file, text);
    else setup.notes.push(`kept the existing ${relative(folder, file)}; --force replaces it`);
  }
  // A line that was commented out counts too: its owner has turned the plugin off.
  if (!before.includes(ENTRY)) {
    setup.additions.set(settings, lineAfter(before, settings));
    setup.notes.push('the Gradle build now has the task artrunTest: commit gradle/artrun with the settings');
  }
  return setup;
}

function settingsAbove(folder: string): string | undefined {
  const file = SETTINGS.map((name) => join(folder, name)).find(isFile);
  const isTop = dirname(folder) === folder || existsSync(join(folder, '.git'));
  return file ?? (isTop ? undefined : settingsAbove(dirname(folder)));
}

function lineAfter(text: string, settings: string): string {
  const line = settings.endsWith('.kts') ? `apply(from = "${ENTRY}")` : `apply from: '${ENTRY}'`;
  const end = text.includes('\r\n') ? '\r\n' : '\n';
  const gap = text === '' ? '' : text.endsWith('\n') ? end : end + end;
  return gap + line + end;
}

function wrapperTooOld(root: string): string | undefined {
  const file = join(root, 'gradle', 'wrapper', 'gradle-wrapper.properties');
  const text = isFile(file) ? readFileSync(file, 'latin1') : '';
  const [, version, major, minor] = /^\s*distributionUrl\b.*\bgradle-((\d+)\.(\d+)[\d.]*)-/m.exec(text) ?? [];
  const age = OLDEST_GRADLE.major - Number(major) || OLDEST_GRADLE.minor - Number(minor);
  return age > 0 ? version : undefined;
}
