// Time and peak memory of `artrun crash` on huge logs of several shapes. Each ends with a crash that must be found.
import { createWriteStream, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { measuredCli } from '../../scripts/support/measured-cli.js';
import type { LogEntry } from '../../src/core/log-entry.js';
import type { Crash } from '../../src/events/crash.js';
import { studioMessage, threadtime } from '../fixtures/crash/layouts.js';
import { javaReport, nativeReport, noise, seeded } from '../fixtures/crash/synthetic.js';

export const LOG_SHAPES = ['ordinary', 'only crashes', 'one line', 'Studio export'] as const;
export type LogShape = (typeof LOG_SHAPES)[number];

export interface CrashLogFigures {
  seconds: number;
  peakMegabytes: number;
}

const MB = 1024 ** 2;
const LAST_PID = 31_337;

/** The tenth is the mean of ten runs around the whole, since one short run tells more of the machine's load. */
export async function measureWholeAndTenth(
  megabytes: number,
  shape: LogShape,
): Promise<{ whole: CrashLogFigures; tenthSeconds: number }> {
  const fiveTenths = async (): Promise<number> => {
    let seconds = 0;
    for (let run = 0; run < 5; run++) seconds += (await measureCrashLog(megabytes / 10, shape)).seconds;
    return seconds;
  };
  const [before, whole, after] = [await fiveTenths(), await measureCrashLog(megabytes, shape), await fiveTenths()];
  return { whole, tenthSeconds: (before + after) / 10 };
}

async function measureCrashLog(megabytes: number, shape: LogShape): Promise<CrashLogFigures> {
  const folder = mkdtempSync(join(tmpdir(), 'artrun-crash-log-'));
  const log = join(folder, 'log');
  try {
    await pipeline(logOf(shape, megabytes * MB), createWriteStream(log));
    const { stdout, stderr, seconds, peakMegabytes } = await measuredCli(['crash', '--json', log]);
    const last = (JSON.parse(stdout || '{"crashes": []}') as { crashes: Crash[] }).crashes.at(-1);
    if (last?.pid !== LAST_PID) throw new Error(`the last crash of the log was not found: ${stderr}`);
    return { seconds, peakMegabytes };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function* logOf(shape: LogShape, bytes: number): Generator<string> {
  const random = seeded(1);
  const isJson = shape === 'Studio export';
  const write = (entries: LogEntry[]): string =>
    isJson
      ? entries.map((entry) => JSON.stringify(studioMessage(entry), null, 2)).join(',\n')
      : entries.flatMap((entry) => entry.message.split('\n').map((line) => threadtime(entry, line))).join('\n');
  const crash = (count: number): LogEntry[] =>
    (count % 2 ? javaReport : nativeReport)(random, 1000 + (count % 20_000)).entries;
  const chatter = write(Array.from({ length: 10_000 }, () => noise(random)));
  const end = isJson ? ',\n' : '\n';

  if (isJson) yield '{"metadata": {}, "logcatMessages": [\n';
  for (let written = 0, count = 0; written < bytes; count++) {
    let block = chatter + end;
    if (shape === 'one line') block = 'x'.repeat(MB);
    else if (shape === 'only crashes' || count % 10 === 0) block = write(crash(count)) + end;
    written += block.length;
    yield block;
  }
  yield `\n${write(nativeReport(random, LAST_PID).entries)}\n${isJson ? ']}' : ''}`;
}
