// --heap-dump.
import { labelOf } from '../../build/files.js';
import type { Collector } from '../../execute/collector.js';
import type { Feature } from '../../run/feature.js';
import { saveFile, type FileEnvironment } from '../save-file.js';

export function heapDumps(environment: FileEnvironment): Feature {
  const collector: Collector = {
    kind: 'hprof',
    async receive(content, fileName) {
      const className = fileName.replace(/\.hprof$/, '');
      const path = await saveFile(environment, [`heap-${className}`, 'hprof'], content);
      environment.emit({ type: 'notice', message: `${className} ran out of memory; its heap is in ${labelOf(path)}` });
    },
  };
  return { collector };
}
