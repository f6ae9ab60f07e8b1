// Turns the facts of a report into a finished crash.
import type { Crash, CrashFacts } from '../../events/crash.js';
import { demangle } from '../symbolize/demangle.js';
import { diagnose } from './diagnose.js';
import { stacksOf } from './stacks.js';

export function explain(facts: CrashFacts): Crash {
  if (facts.abortMessage !== undefined) delete facts.loggedError;
  if (facts.code !== undefined) delete facts.codeNumber;
  for (const { frames = [] } of stacksOf(facts)) {
    for (const frame of frames) frame.demangled = frame.symbol && demangle(frame.symbol);
  }
  // The round trip drops the keys that are undefined.
  return JSON.parse(JSON.stringify({ ...facts, diagnosis: facts.diagnosis ?? diagnose(facts) })) as Crash;
}
