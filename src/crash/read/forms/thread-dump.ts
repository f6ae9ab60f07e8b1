// The threads of a process: an ANR trace, what SIGQUIT or jstack prints, and the Play Console's and Crashlytics' ANRs.
import type { Hang } from '../../../events/crash.js';
import { analyzeHang } from '../../diagnose/hang.js';
import { Draft } from '../draft.js';
import { STARTS_AFRESH, type Form, type Line, type Outcome, type Report, type Scene } from '../form.js';
import { parseThreadHeading, ThreadLines } from '../thread-lines.js';

const PROCESS = /^----- pid (\d{1,7}) at /;
const SECTION = /^------ VM TRACES (JUST NOW|AT LAST ANR)/;
const ANR_SUBJECT =
  /^Subject: (?:Input dispatching timed out|Broadcast of |executing service |ContentProvider not resp|Context\.startForeg|No response to )/;
/** ART's own lines, which would otherwise be taken for a tombstone's or for frames. */
const HEADER = /^(?:Build fingerprint: |ABI: |#\d{1,4} [\w$.]{1,200}: \[)/;

export const threadDump: Form = {
  atStart: /----- pid |------ VM TRACES |Subject: |"|main \(/,
  atHeading(line, scene, open) {
    const section = SECTION.exec(line.text)?.[1];
    if (section) return new Dump(scene, section === 'JUST NOW' ? 'deadlocks' : 'first');
    return PROCESS.test(line.text) && !(open instanceof Dump) ? begin(line, scene, 'first') : undefined;
  },
  atFragment(line, scene, open) {
    if (open instanceof Dump) return undefined;
    if (/^(?:Subject|Cmd line): /.test(line.text) && line.writer.tag === undefined) return begin(line, scene, 'first');
    // ART also dumps the threads into the log as it aborts, and that is a crash.
    const isLogged = line.writer.tag !== undefined || scene.isInTombstoneLog;
    return parseThreadHeading(line.text) ? begin(line, scene, isLogged ? 'deadlocks' : 'first') : undefined;
  },
};

/** An ANR trace begins with the process that hung. Others follow, and count only if they are in a deadlock. */
type Wanted = 'first' | 'deadlocks';

function begin(line: Line, scene: Scene, wanted: Wanted): Report {
  const dump = new Dump(scene, wanted);
  dump.read(line);
  return dump;
}

class Dump implements Report {
  draft = new Draft('java');
  readonly #scene: Scene;
  #wanted: Wanted;
  #threads = new ThreadLines(this.draft);
  #reason: string | undefined;
  /** `#reason` is an ANR's even if no threads follow, as its words or an attempt to dump them show. */
  #wasTried = false;

  constructor(scene: Scene, wanted: Wanted) {
    this.#scene = scene;
    this.#wanted = wanted;
  }

  read({ text }: Line): Outcome {
    const pid = PROCESS.exec(text)?.[1];
    this.#wasTried ||= text.startsWith('----- ') || ANR_SUBJECT.test(text);
    if (pid !== undefined) {
      this.#endProcess();
      this.draft.state({ pid: Number(pid) });
    } else if (/^----- (?:end|Waiting Channels|dumping)/.test(text)) {
      this.#endProcess();
    } else if (text.startsWith('Subject: ')) {
      this.end();
      [this.#wanted, this.#reason] = ['first', text.slice('Subject: '.length)];
    } else if (text.startsWith('Cmd line: ')) {
      this.draft.state({ process: text.slice('Cmd line: '.length) });
    } else if (STARTS_AFRESH.test(text)) {
      return 'over';
    } else if (this.#threads.startsAgain(text)) {
      // Several dumps, pasted one after another.
      const wanted = this.#wanted;
      this.#endProcess();
      this.#wanted = wanted;
      this.#threads.read(text);
    } else if (!HEADER.test(text) && !this.#threads.read(text)) {
      return 'ignored';
    }
    return 'taken';
  }

  end(): void {
    this.#endProcess();
    if (this.#wasTried && this.#reason) this.#scene.shelf.addHang({ reason: this.#reason, ...analyzeHang([]) });
  }

  #endProcess(): void {
    const { pid, process, unread, omittedFrames } = this.draft.facts;
    const { threads } = this.#threads;
    this.draft = new Draft('java');
    this.#threads = new ThreadLines(this.draft);
    if (!threads.some(({ frames }) => frames)) return;
    const hang: Hang = { pid, process, reason: this.#reason, ...analyzeHang(threads), unread, omittedFrames };
    if (this.#wanted === 'first' || hang.deadlocks.length > 0) this.#scene.shelf.addHang(hang);
    [this.#wanted, this.#reason] = ['deadlocks', undefined];
  }
}
