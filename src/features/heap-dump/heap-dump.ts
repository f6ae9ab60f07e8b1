// --heap-dump.
import { labelOf } from '../../build/files.js';
import type { Measure, MeasureEnvironment } from '../../run/measures/measure.js';
import { saveFile } from '../save-file.js';

export function heapDumps(environment: MeasureEnvironment): Measure {
  return {
    kind: 'hprof',
    async receive(content, fileName) {
      const className = fileName.replace(/\.hprof$/, '');
      const path = await saveFile(environment, [`heap-${className}`, 'hprof'], content);
      environment.emit({ type: 'notice', message: `${className} ran out of memory; its heap is in ${labelOf(path)}` });
    },
    conclude: () => ({}),
  };
}
