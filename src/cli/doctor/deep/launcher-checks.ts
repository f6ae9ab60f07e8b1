import assert from 'node:assert';
import { bitsOf, type DeviceFacts } from '../../../device/probe.js';
import type { Check } from './check.js';

const LINE = 'héllo ✓';
const STATUS = 7;

/** Both launchers, for each word size that the device runs. */
export function launcherChecks({ abis, apiLevel }: DeviceFacts): Check[] {
  const onePerSize = abis.filter((abi) => abi === abis.find((other) => bitsOf(other) === bitsOf(abi)));
  return onePerSize.flatMap((abi): Check[] => [
    {
      name: `dalvikvm${bitsOf(abi)}`,
      async prove(probe) {
        const run = { arguments: [String(STATUS)], input: `${LINE}\n`, status: STATUS };
        const { out, err } = await probe.run('Echo', { abi }, run);
        assert(out === `out ${LINE}`, `stdout was ${JSON.stringify(out)}`);
        // The linker may add warnings of its own.
        assert(err.includes(`err ${LINE}`), `stderr was ${JSON.stringify(err)}`);
        return 'a program has its input, output and exit status';
      },
    },
    {
      name: `app_process${bitsOf(abi)}`,
      async prove(probe) {
        const { out } = await probe.run('Framework', { abi, launcher: 'app_process' });
        assert(out === String(apiLevel), `the program printed ${JSON.stringify(out)}, not its SDK_INT of ${apiLevel}`);
        return 'Build, Log, Looper and SystemClock have their natives';
      },
    },
  ]);
}
