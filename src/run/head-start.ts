// Planning new code takes about as long as starting a VM, so on a single device the two overlap.
import { within } from '../core/time.js';
import { chooseAbi, requireApiLevel, type Payload } from '../device/payload.js';
import type { Fleet } from './fleet.js';
import { DeviceTarget, type TargetContext } from '../execute/art/device-target.js';

/** Planning blocks all I/O, so it waits for the push. A mistake in the selection is told that much later at most. */
const MAX_WAIT_MS = 250;

export class HeadStart {
  #target: Promise<DeviceTarget | undefined> | undefined;

  /** `context` has a payload that knows nothing of its JUnit yet. */
  async begin(fleet: Fleet, context: TargetContext): Promise<void> {
    if (context.options.mode === 'aot' || context.pushes.length > 0) return; // Too much work to risk doing twice.
    // Whatever goes wrong here goes wrong again in the ordinary way, after any error of the plan's.
    this.#target = startOnOnlyDevice(fleet, context).catch(() => undefined);
    await within(MAX_WAIT_MS, this.#target);
  }

  /** The prepared device, once, unless the plan calls for another class path. */
  async take({ junit }: Payload): Promise<DeviceTarget | undefined> {
    const target = await this.#target;
    this.#target = undefined;
    if (!junit?.hidesApiGuardian) return target;
    await target?.discard();
    return undefined;
  }

  /** For a run that ends without having taken the device. */
  async giveUp(): Promise<void> {
    if (this.#target)
      await within(
        MAX_WAIT_MS,
        this.#target.then((target) => target?.discard()),
      );
  }
}

async function startOnOnlyDevice(fleet: Fleet, context: TargetContext): Promise<DeviceTarget | undefined> {
  const session = await fleet.onlySession();
  if (!session) return undefined;
  const { device, facts } = session;
  requireApiLevel(context.payload, device.serial, facts);
  const abi = chooseAbi(context.payload, device.serial, facts, context.options.abi);
  const target = await DeviceTarget.prepare(session, abi, context);
  await target.startVmEarly();
  return target;
}
