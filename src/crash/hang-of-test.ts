// What a test that timed out was stuck on, from the runner's dump, whose first thread is the test's.
import type { Hang } from '../events/crash.js';
import { analyzeHang } from './diagnose/hang.js';
import { Draft } from './read/draft.js';
import { ThreadLines } from './read/thread-lines.js';

export function hangOfTest(dump: string): Hang | undefined {
  const lines = new ThreadLines(new Draft('java'));
  for (const line of dump.split('\n')) lines.read(line.trim());
  const [tests] = lines.threads;
  // The round trip drops the keys that are undefined.
  return tests && (JSON.parse(JSON.stringify(analyzeHang(lines.threads, tests))) as Hang);
}
