// --profile.
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { labelOf } from '../../build/files.js';
import { count } from '../../core/words.js';
import { CallTree } from './call-tree.js';
import { readTraceFile, TraceError } from './trace-file.js';
import type { Measured, Profile } from '../../events/measured.js';
import type { Collector } from '../../execute/collector.js';
import { saveFile, type FileEnvironment } from '../save-file.js';

export interface Profiler {
  collector: Collector;
  conclude(): Measured;
}

/** One profile of all the VMs that it collects from. */
export function profiler(environment: FileEnvironment): Profiler {
  const tree = new CallTree();
  const traces: string[] = [];
  const notice = (message: string): void => environment.emit({ type: 'notice', message });
  let lost = 0;
  const collector: Collector = {
    kind: 'trace',
    savesAtEnd: true,
    async receive(content) {
      const bytes = await buffer(Readable.from(content));
      if (bytes.length === 0) return void lost++;
      const path = await saveFile(environment, ['profile', 'trace'], [bytes]);
      traces.push(path);
      try {
        const trace = readTraceFile(bytes);
        tree.addTrace(trace);
        if (trace.isCutShort) notice(`ART's buffer filled up, so ${labelOf(path)} ends early: profile fewer tests`);
      } catch (error) {
        if (!(error instanceof TraceError)) throw error;
        notice(`the profile leaves out ${labelOf(path)}: ${error.message}`);
      }
    },
  };
  return {
    collector,
    conclude() {
      if (lost > 0) notice(`the profile leaves out ${count(lost, 'VM')} that crashed or had to be killed`);
      return traces.length > 0 ? { profile: tree.toProfile(traces) } : {};
    },
  };
}

export function mergeProfiles(profiles: Profile[]): Profile {
  const tree = new CallTree();
  for (const profile of profiles) tree.addProfile(profile);
  return tree.toProfile(profiles.flatMap(({ traces }) => traces));
}
