// What has been found so far, in all the files of an input.
import type { Findings, Hang, Warn } from '../../events/crash.js';
import { explain } from '../diagnose/explain.js';
import { DraftList } from './draft.js';
import { MAX_HANGS, MAX_TOTAL_CHARS } from './limits.js';

export class Shelf {
  readonly crashes = new DraftList();
  readonly #hangs: { hang: Hang; chars: number }[] = [];
  #hangChars = 0;
  #droppedHangs = 0;

  get count(): number {
    return this.crashes.drafts.length + this.crashes.dropped + this.#hangs.length + this.#droppedHangs;
  }

  addHang(found: Hang): void {
    // The round trip drops the keys that are undefined.
    const text = JSON.stringify({ ...found, foundIn: this.crashes.file });
    this.#hangs.push({ hang: JSON.parse(text) as Hang, chars: text.length });
    this.#hangChars += text.length;
    while (this.#hangs.length > MAX_HANGS || (this.#hangChars > MAX_TOTAL_CHARS && this.#hangs.length > 1)) {
      this.#hangChars -= this.#hangs.shift()?.chars ?? 0;
      this.#droppedHangs++;
    }
  }

  finish(warn: Warn): Findings {
    for (const [what, count] of Object.entries({ crashes: this.crashes.dropped, hangs: this.#droppedHangs })) {
      if (count > 0) warn(`too many ${what}: the first ${count} are left out; split the log to see them`);
    }
    const hangs = this.#hangs.map(({ hang }) => hang);
    // The log's notice of an ANR adds nothing to its trace.
    const traced = new Set(hangs.flatMap(({ pid, threads }) => (threads.length > 0 && pid ? [pid] : [])));
    const isToldBetter = ({ pid, process, reason, foundIn }: Hang): boolean =>
      pid
        ? traced.has(pid)
        : hangs.some(
            (it) =>
              it.foundIn === foundIn && it.reason === reason && (it.threads.length > 0 || (it.process && !process)),
          );
    return {
      crashes: this.crashes.drafts.map(({ facts }) => explain(facts)),
      hangs: hangs.filter((hang) => hang.threads.length > 0 || !isToldBetter(hang)),
    };
  }
}
