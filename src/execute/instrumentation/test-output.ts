// The files that tests write for their report, such as screenshots: Android's "additional test output".
import { createWriteStream, mkdirSync } from 'node:fs';
import { join, parse, posix, relative, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { DeviceLostError } from '../../adb/device.js';
import { pullFile } from '../../adb/files.js';
import { runShell } from '../../adb/shell.js';
import { messageOf } from '../../core/errors.js';
import { createNumbered } from '../../core/numbered-path.js';
import { quote, quoteAll } from '../../core/shell-quote.js';
import { methodName, simpleName, type TestId } from '../../core/test-id.js';
import type { DeviceSession } from '../../device/session.js';
import type { RunEvent } from '../../events/events.js';
import { groupBy } from '../../core/collections.js';
import type { Span } from './app-log.js';

/** The seconds, the fraction in the readable time, the size and the path. */
const LISTED = /^(\d+) \S+ [\d:]+(\.\d+)?[^|]*\|\d+\|(.+)$/;
/** A file's time comes from a clock that lags by up to a tick of the kernel. */
const TICK_MICROSECONDS = 10_000;

export interface OutputFile {
  /** Its path in the host's folder, with `/`. */
  name: string;
  /** In microseconds on the device's clock. */
  writtenAt: number;
}

/** `own` is made for the run, and removed after it. The `others` are the user's or a service's, and are only read. */
interface Folders {
  own: string | undefined;
  others: string[];
}

export class TestOutput {
  readonly #session: DeviceSession;
  readonly #folders: Folders;
  readonly #hostFolder: string;
  readonly #emit: (event: RunEvent) => void;
  /** The lines of the last listing. */
  #known = new Set<string>();

  constructor(session: DeviceSession, folders: Folders, hostFolder: string, emit: (event: RunEvent) => void) {
    this.#session = session;
    this.#folders = folders;
    this.#hostFolder = hostFolder;
    this.#emit = emit;
  }

  get removal(): string {
    const { own } = this.#folders;
    return own === undefined ? '' : `rm -rf ${own}; rmdir ${posix.dirname(own)} 2>/dev/null`;
  }

  async ignoreExisting(): Promise<void> {
    if (this.#folders.others.length > 0) this.#known = new Set(await this.#list());
  }

  /** For each process, since `pm clear` takes it away. Undefined if the runner is to choose its own. */
  async makeFolder(): Promise<string | undefined> {
    const { own } = this.#folders;
    return own && (await this.#session.ask(`mkdir -p ${own} && echo made`)).endsWith('made\n') ? own : undefined;
  }

  async fetchNew(): Promise<OutputFile[]> {
    const lines = await this.#list();
    const files: OutputFile[] = [];
    for (const line of lines.filter((each) => !this.#known.has(each))) {
      const [, seconds, fraction = 0, source = ''] = LISTED.exec(line) ?? [];
      const root = this.#roots.find((folder) => source.startsWith(folder));
      if (root === undefined) continue;
      const name = await this.#fetch(source, source.slice(root.length));
      if (name) files.push({ name, writtenAt: Number(seconds) * 1e6 + Number(fraction) * 1e6 });
    }
    this.#known = new Set(lines);
    return files;
  }

  get #roots(): string[] {
    const { own, others } = this.#folders;
    return [...(own ? [own] : []), ...others].map((folder) => folder.replace(/\/*$/, '/'));
  }

  async #list(): Promise<string[]> {
    if (this.#roots.length === 0) return [];
    const describe = `stat -c ${quote('%Y %y|%s|%n')}`;
    const script = `find ${quoteAll(this.#roots)} -type f -exec ${describe} {} + 2>/dev/null`;
    return (await runShell(this.#session.device, script)).output.split('\n');
  }

  async #fetch(source: string, name: string): Promise<string | undefined> {
    try {
      const { dir, name: stem, ext } = parse(join(this.#hostFolder, ...name.split('/').map(asFileName)));
      mkdirSync(dir, { recursive: true });
      // A retry, or another device, writes the same name again.
      const path = createNumbered((number) => join(dir, `${stem}${number > 1 ? `-${number}` : ''}${ext}`));
      await pullFile(this.#session.device, source, (content) => pipeline(content, createWriteStream(path)));
      return relative(this.#hostFolder, path).replaceAll(sep, '/');
    } catch (error) {
      if (error instanceof DeviceLostError) throw error;
      this.#emit({ type: 'notice', message: `cannot fetch the test output ${source} (${messageOf(error)})` });
      return undefined;
    }
  }
}

/** A file is of the test that was running when it was written. Close to the next test's start, its name decides. */
export function eventsOfFiles(device: string, folder: string, files: OutputFile[], spans: Span[]): RunEvent[] {
  const testOf = ({ name, writtenAt }: OutputFile): TestId | undefined => {
    const near = spans.filter(({ start, end }) => start <= writtenAt + TICK_MICROSECONDS && end >= writtenAt);
    const fit = ({ test }: Span): number =>
      test && name.includes(methodName(test.name))
        ? methodName(test.name).length + Number(name.includes(simpleName(test.className)))
        : 0;
    return near.toSorted((a, b) => fit(b) - fit(a))[0]?.test;
  };
  return [...groupBy(files, testOf)].map(([test, own]) => ({
    type: 'test-output',
    device,
    ...(test && { test }),
    folder,
    files: own.map(({ name }) => name),
  }));
}

/** What every host takes as the name of one file. */
function asFileName(name: string): string {
  return name.replace(/[\p{Cc}<>:"\\|?*]|[. ]$/gu, '_');
}
