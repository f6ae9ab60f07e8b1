// app_process adds the device's `dalvik.vm.*` properties after the command line's options, and the later value wins.
import { DEFAULT_HEAP, type VmOptions } from './options.js';
import type { DeviceSession } from './session.js';
import { parseSize } from './vm-command.js';

const HEAP_WITHOUT_PROPERTY = '16m';

/** A notice for each of the user's flags that cannot have its effect under this device's app_process. */
export async function appProcessNotices(session: DeviceSession, { heap, mode }: VmOptions): Promise<string[]> {
  const asksForHeap = parseSize(heap) !== parseSize(DEFAULT_HEAP);
  if (!asksForHeap && mode !== 'jit') return [];
  const answer = await session.ask('for p in heapsize usejit jitthreshold; do getprop dalvik.vm.$p; done');
  const [heapSize, useJit, threshold] = answer.split('\n');
  const deviceHeap = heapSize || HEAP_WITHOUT_PROPERTY;
  const jitLimit = useJit === 'false' ? 'turns the JIT off' : threshold && `sets the JIT's threshold to ${threshold}`;
  const notice = (flag: string, what: string): string =>
    `${flag} has no effect under app_process, for which ${session.device.serial} ${what}`;
  return [
    ...(asksForHeap && parseSize(heap) !== parseSize(deviceHeap)
      ? [notice(`--heap ${heap}`, `sets a heap of ${deviceHeap}`)]
      : []),
    ...(mode === 'jit' && jitLimit ? [notice('--mode jit', jitLimit)] : []),
  ];
}
