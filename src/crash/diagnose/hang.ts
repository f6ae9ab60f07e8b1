// What a process is stuck on: which thread waits for which, and whether they wait in a circle.
import type { DumpedThread, Hang } from '../../events/crash.js';
import { demangle } from '../symbolize/demangle.js';
import { nameOf } from './frame-roles.js';

type Thread = DumpedThread & { holds: string[] };
type Analysis = Pick<Hang, 'threads' | 'deadlocks' | 'diagnosis'>;

/** How far down the stack a wait is looked for. */
const TOP_FRAMES = 12;

/** What a thread is doing, by its innermost frames. The first row that matches one of them decides. */
const ACTIVITIES: [RegExp, Hang['diagnosis']['kind'], string, string][] = [
  [
    /BinderProxy\.transact|IPCThreadState::(?:transact|waitForResponse)/,
    'waiting',
    'waits for another process (Binder)',
    'the other process is slow or stuck; make the call on another thread',
  ],
  [
    /WaitForGcToComplete/,
    'waiting',
    'waits for the garbage collector',
    'the heap is nearly full; look for a leak or for heavy allocation',
  ],
  [
    /Thread\.sleep|^(?:nano|u)?sleep$/,
    'waiting',
    'sleeps',
    'look for a long sleep, or a loop that polls for what never comes',
  ],
  [/Thread\.join|^pthread_join/, 'waiting', 'waits for a thread to end', 'see what that thread is doing'],
  [
    /MutexLockWithTimeout|^pthread_mutex_lock/,
    'blocked',
    'waits for a native mutex',
    'a dump does not say who holds one; look for another thread in the same library',
  ],
  [
    /Object\.wait|Unsafe\.park|LockSupport\.park|^pthread_cond_(?:timed)?wait/,
    'waiting',
    'waits to be woken',
    'find the thread that should complete, notify or count down what it waits for',
  ],
  [
    /MessageQueue\.nativePollOnce/,
    'idle',
    'is idle',
    'it waits for a message; after an ANR, the dump came too late to show the slow work',
  ],
  [
    /^libcore\.io\.|Socket\w*\.(?:socketRead|socketAccept|read|accept|connect)|SQLiteConnection\.native|FileDescriptor\.sync|^(?:p?read|p?write|fsync|fdatasync)(?:64)?$/,
    'waiting',
    'waits for input or output',
    'give the operation a time limit, or move it to another thread',
  ],
];

/** `stuck` is the main thread, unless the caller knows better. */
export function analyzeHang(all: Thread[], stuck = mainThreadOf(all)): Analysis {
  if (stuck === undefined) {
    const hint = 'the report lacks the threads; look for a trace in /data/anr, or in what adb bugreport writes';
    return { threads: [], deadlocks: [], diagnosis: { kind: 'unknown', summary: 'not responding', hint } };
  }
  const holders = holdersOf(all);
  const chain = follow(stuck, holders, new Set());
  const cycles = cyclesOf([stuck, ...all], holders);
  const shown = [...new Set([...chain, ...cycles.flat()])];
  const threads = shown.map((thread): DumpedThread => {
    const { name, id, state, waitsFor, frames } = thread;
    for (const frame of frames ?? []) frame.demangled = frame.symbol && demangle(frame.symbol);
    return {
      name,
      id,
      state,
      waitsFor: waitsFor && { ...waitsFor, holder: holders.get(thread)?.id ?? waitsFor.holder },
      frames,
    };
  });
  const deadlocks = cycles.map((cycle) => cycle.map((thread) => shown.indexOf(thread)));
  return { threads, deadlocks, diagnosis: diagnosisOf(chain, cycles) };
}

/** What a thread that waits for no other's lock is doing. */
export function activityOf({ state = '', frames = [] }: DumpedThread): Hang['diagnosis'] {
  const names = frames.slice(0, TOP_FRAMES).map((frame) => nameOf(frame) ?? '');
  const isRunning =
    state === 'runnable' && !frames.some((frame, index) => index === 0 && frame.file?.startsWith('Native'));
  const row = isRunning ? undefined : ACTIVITIES.find(([pattern]) => names.some((name) => pattern.test(name)));
  if (row) return { kind: row[1], summary: row[2], hint: row[3] };
  if (state === 'blocked') {
    return { kind: 'blocked', summary: 'waits for a lock', hint: 'the dump does not say which; see the top frame' };
  }
  if (/waiting|sleeping/.test(state))
    return { kind: 'waiting', summary: 'waits', hint: 'the top frames show for what' };
  const summary = isRunning || state === 'suspended' ? 'is running' : 'is in native code';
  return { kind: 'busy', summary, hint: 'look for an endless loop or slow work in the top frames' };
}

function mainThreadOf(all: Thread[]): Thread | undefined {
  return all.find(({ name }) => name === 'main') ?? all.find(({ id }) => id === 1) ?? all.find(({ frames }) => frames);
}

/** For each thread that waits for a lock, the one that has it. */
function holdersOf(all: Thread[]): Map<Thread, Thread> {
  const byId = new Map(all.map((thread) => [thread.id, thread]));
  const byLock = new Map(all.flatMap((thread) => thread.holds.map((address) => [address, thread] as const)));
  const holders = new Map<Thread, Thread>();
  for (const thread of all) {
    const { holder: id, address = '' } = thread.waitsFor ?? {};
    const holder = id === undefined ? byLock.get(address) : byId.get(id);
    if (holder) holders.set(thread, holder);
  }
  return holders;
}

/** The thread and those that it waits for, up to one that is in `seen`, to which they are added. */
function follow(start: Thread, holders: Map<Thread, Thread>, seen: Set<Thread>): Thread[] {
  const chain: Thread[] = [];
  for (let thread: Thread | undefined = start; thread && !seen.has(thread); thread = holders.get(thread)) {
    seen.add(thread);
    chain.push(thread);
  }
  return chain;
}

function cyclesOf(all: Thread[], holders: Map<Thread, Thread>): Thread[][] {
  const seen = new Set<Thread>();
  return all.flatMap((start) => {
    const chain = follow(start, holders, seen);
    const next = holders.get(chain.at(-1) ?? start);
    return next && chain.includes(next) ? [chain.slice(chain.indexOf(next))] : [];
  });
}

function diagnosisOf(chain: Thread[], cycles: Thread[][]): Hang['diagnosis'] {
  const [stuck, holder, last] = [chain[0] as Thread, chain[1], chain.at(-1) as Thread];
  const [cycle] = cycles;
  if (cycle) {
    const names = [...cycle, ...cycle.slice(0, 1)].map(({ name }) => `"${name}"`);
    const hint = 'have these threads take their locks in the same order, or let go of one before taking the next';
    return { kind: 'deadlock', summary: `deadlock (${names.join(' → ')})`, hint };
  }
  if (holder) {
    const hint = `start with "${last.name}", which ${activityOf(last).summary} while it holds the lock`;
    return { kind: 'blocked', summary: `"${stuck.name}" waits for a lock that "${holder.name}" holds`, hint };
  }
  const id = stuck.waitsFor?.holder;
  if (id !== undefined) {
    const hint = 'that thread is not in the dump: give all the threads, or look for one that ended without unlocking';
    return { kind: 'blocked', summary: `"${stuck.name}" waits for a lock that thread ${id} holds`, hint };
  }
  const activity = activityOf(stuck);
  return { ...activity, summary: `"${stuck.name}" ${activity.summary}` };
}
