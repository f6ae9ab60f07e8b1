// Adds up traces, and the profiles of saved runs, into one profile.
import type { Profile } from '../../events/measured.js';
import type { TraceFile } from './trace-file.js';

/** Deeper calls count as their caller's in the tree, but not among the hottest methods. */
const MAX_DEPTH = 400;
const MAX_CALLS = 10_000;
const LEAST_SHARE = 1 / 2000;
const MAX_HOTTEST = 100;
/** They only wait for the host, or pass on what the tests' thread has written. */
const OWN_THREADS = /^artrun-(?!tests$)/;

interface Call {
  total: number;
  callees?: Map<string, Call>;
}

type Times = Profile['hottest'][number];

interface Frame {
  times: Times;
  /** Undefined below the greatest depth. */
  call: Call | undefined;
  enteredAt: number;
}

interface Thread {
  root: Call;
  stack: Frame[];
  /** How many frames each method has on the stack, so that recursion counts once. */
  depths: Map<Times, number>;
  lastTime: number;
  elapsed: number;
}

export class CallTree {
  readonly #root: Call = { total: 0 };
  readonly #methods = new Map<string, Times>();

  addTrace(trace: TraceFile): void {
    const threads = new Map<number, Thread | null>();
    trace.forEach((id, method, isEntry, time) => {
      let thread = threads.get(id);
      if (thread === undefined) threads.set(id, (thread = this.#startThread(trace.threads.get(id), time)));
      if (thread === null) return;
      const spent = (time - thread.lastTime) >>> 0;
      const top = thread.stack.at(-1);
      thread.lastTime = time;
      if (top) {
        thread.elapsed += spent;
        top.times.self += spent;
      }
      if (isEntry) this.#enter(thread, trace.methods.get(method) ?? `(method ${method})`);
      else leave(thread);
    });
    for (const thread of threads.values()) {
      if (thread === null) continue;
      while (thread.stack.length > 0) leave(thread);
      thread.root.total += thread.elapsed;
      this.#root.total += thread.elapsed;
    }
  }

  addProfile({ totalMicroseconds, hottest, calls }: Profile): void {
    this.#root.total += totalMicroseconds;
    for (const { method, self, total } of hottest) {
      const times = this.#timesOf(method);
      times.self += self;
      times.total += total;
    }
    const callers = [this.#root];
    for (const [depth, name, total] of calls) {
      const caller = depth <= MAX_DEPTH ? callers[depth] : undefined;
      if (caller === undefined) continue;
      const call = calleeOf(caller, name);
      call.total += total;
      callers.splice(depth + 1, Infinity, call);
    }
  }

  toProfile(traces: string[]): Profile {
    const { total } = this.#root;
    const hottest = [...this.#methods.values()].filter(({ self }) => self > 0).sort((a, b) => b.self - a.self);
    let calls: Profile['calls'] = [];
    for (let least = Math.max(1, total * LEAST_SHARE); ; least *= 2) {
      calls = [];
      listCalls(this.#root, 0, least, calls);
      if (calls.length <= MAX_CALLS) break;
    }
    return { totalMicroseconds: total, hottest: hottest.slice(0, MAX_HOTTEST), calls, traces };
  }

  #startThread(name = 'a thread', time: number): Thread | null {
    if (OWN_THREADS.test(name)) return null;
    // The threads of a pool differ only in their numbers.
    const root = calleeOf(this.#root, name.replace(/\d+/g, 'N'));
    return { root, stack: [], depths: new Map(), lastTime: time, elapsed: 0 };
  }

  #enter(thread: Thread, method: string): void {
    const { stack, depths } = thread;
    const times = this.#timesOf(method);
    const caller = stack.length === 0 ? thread.root : stack.length < MAX_DEPTH ? stack.at(-1)?.call : undefined;
    stack.push({ times, call: caller && calleeOf(caller, method), enteredAt: thread.elapsed });
    depths.set(times, (depths.get(times) ?? 0) + 1);
  }

  #timesOf(method: string): Times {
    let times = this.#methods.get(method);
    if (times === undefined) this.#methods.set(method, (times = { method, self: 0, total: 0 }));
    return times;
  }
}

function leave({ stack, depths, elapsed }: Thread): void {
  const frame = stack.pop();
  if (frame === undefined) return;
  const depth = (depths.get(frame.times) ?? 1) - 1;
  depths.set(frame.times, depth);
  if (depth === 0) frame.times.total += elapsed - frame.enteredAt;
  if (frame.call) frame.call.total += elapsed - frame.enteredAt;
}

function calleeOf(caller: Call, name: string): Call {
  caller.callees ??= new Map();
  let call = caller.callees.get(name);
  if (call === undefined) caller.callees.set(name, (call = { total: 0 }));
  return call;
}

function listCalls(caller: Call, depth: number, least: number, calls: Profile['calls']): void {
  const callees = [...(caller.callees ?? [])].filter(([, { total }]) => total >= least);
  for (const [name, call] of callees.sort(([, a], [, b]) => b.total - a.total)) {
    calls.push([depth, name, call.total]);
    listCalls(call, depth + 1, least, calls);
  }
}
