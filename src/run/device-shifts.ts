// Puts each device to work, and takes a lost one back for as long as another keeps the run going.
import { DeviceLostError } from '../adb/device.js';
import { DeviceError } from '../core/errors.js';
import { deferred, within } from '../core/time.js';
import type { DeviceSession } from '../device/session.js';
import type { Transfer } from '../device/transfer.js';
import type { Fleet, SuitedMember } from './fleet.js';
import type { HeadStart } from './head-start.js';
import type { Outbox } from './outbox.js';
import type { Scheduler } from './scheduler.js';
import { DeviceTarget, type TargetContext } from '../execute/art/device-target.js';

const REJOIN_POLL_MS = 500;

export interface ShiftContext {
  fleet: Fleet;
  headStart: HeadStart;
  scheduler: Scheduler;
  outbox: Outbox;
  target: TargetContext;
  pulls: Transfer[];
  now(): number;
  onPrepared?(target: DeviceTarget): void;
}

/** Returns why the last device to leave did, if any did. */
export async function workOnDevices(members: SuitedMember[], context: ShiftContext): Promise<DeviceError | undefined> {
  const { fleet, scheduler, outbox } = context;
  const allIdle = deferred<true>();
  let working = members.length;
  let lastLoss: DeviceError | undefined;

  async function awaitReturn(serial: string): Promise<DeviceSession | undefined> {
    while (scheduler.hasWorkFor(serial) && working > 0 && !(await within(REJOIN_POLL_MS, allIdle.promise))) {
      const session = await Promise.race([fleet.reconnect(serial), allIdle.promise.then(() => undefined)]);
      if (session && working > 0) return session;
    }
    return undefined;
  }

  async function serve(member: SuitedMember): Promise<void> {
    const { serial } = member.session.device;
    for (let session: DeviceSession | undefined = member.session; session; working += session ? 1 : 0) {
      try {
        await workShift({ ...member, session }, context, members.length > 1);
        return;
      } catch (error) {
        if (!(error instanceof DeviceError)) {
          scheduler.stop({ reason: 'artrun could not go on' });
          throw error;
        }
        lastLoss = error;
        outbox.send({ type: 'device-left', at: context.now(), serial, reason: error.message });
        if (!(error instanceof DeviceLostError)) return;
      } finally {
        if (--working === 0) allIdle.resolve(true);
      }
      session = await awaitReturn(serial);
    }
  }

  const failure = (await Promise.allSettled(members.map(serve))).find((result) => result.status === 'rejected');
  if (failure) throw failure.reason;
  return lastLoss;
}

async function workShift(
  { session, abi, model }: SuitedMember,
  context: ShiftContext,
  isOneOfMany: boolean,
): Promise<void> {
  const { scheduler, outbox } = context;
  const { serial } = session.device;
  const preparing = context.headStart
    .take(context.target.payload)
    .then((early) => early ?? DeviceTarget.prepare(session, abi, context.target));
  const target = await Promise.race([preparing, scheduler.whenStopped]);
  if (!target) return;
  try {
    context.onPrepared?.(target);
    const device = { serial, model, apiLevel: session.facts.apiLevel, abi };
    outbox.send({ type: 'device-joined', at: context.now(), device });
    if (!(await scheduler.work(target))) throw new DeviceLostError(serial);
    if (context.pulls.length === 0) return;
    const { inFolderOf, pullData } = await import('../device/transfer.js');
    const pulls = isOneOfMany ? context.pulls.map((pull) => inFolderOf(serial, pull)) : context.pulls;
    for (const message of await pullData(session, pulls)) outbox.send({ type: 'notice', message });
  } finally {
    await target.close();
  }
}
