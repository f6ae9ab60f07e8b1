// The lines under a hang's heading: each thread that takes part, what it waits for, and where.
import type { DumpedThread, Hang } from '../../events/crash.js';
import { formatFrames, formatLosses, printable } from './format.js';

const MAX_THREADS = 12;

export function formatHang(hang: Hang): string[] {
  const { reason, threads, deadlocks, diagnosis } = hang;
  const nameAt = (index: number): string => `"${threads[index]?.name}"`;
  return [
    ...(reason === undefined ? [] : [`reason: ${reason}`]),
    ...threads
      .slice(0, MAX_THREADS)
      .flatMap((thread) => [
        headingOf(thread, threads),
        ...formatFrames(thread.frames ?? []).map((line) => `  ${line}`),
      ]),
    ...(threads.length > MAX_THREADS ? [`(${threads.length - MAX_THREADS} more threads take part)`] : []),
    // The first is in the summary.
    ...deadlocks
      .slice(1)
      .map((cycle) => `another deadlock: ${[...cycle, ...cycle.slice(0, 1)].map(nameAt).join(' → ')}`),
    ...formatLosses(hang),
    `hint: ${diagnosis.hint}`,
  ].map(printable);
}

/** For a test that timed out, whose dump is shown as well. */
export function summarizeHang({ threads, diagnosis }: Hang): string[] {
  const waits = threads.slice(0, MAX_THREADS).filter(({ waitsFor }) => waitsFor?.holder !== undefined);
  return [
    diagnosis.summary,
    ...waits.map((thread) => `  ${headingOf(thread, threads)}`),
    `hint: ${diagnosis.hint}`,
  ].map(printable);
}

function headingOf({ name, state, waitsFor }: DumpedThread, threads: DumpedThread[]): string {
  if (waitsFor === undefined) return `"${name}"${state === undefined ? '' : ` (${state})`}`;
  const { address, className = 'a lock', holder } = waitsFor;
  const holderName = holder === undefined ? undefined : threads.find(({ id }) => id === holder)?.name;
  const heldBy = holderName === undefined ? holder && `thread ${holder}` : `"${holderName}"`;
  return `"${name}" waits for ${className}${address ? ` <${address}>` : ''}${heldBy ? `, held by ${heldBy}` : ''}`;
}
