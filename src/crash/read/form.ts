// What every form of report implements. Each is one file in forms/, and all are listed in forms/index.ts.
import type { Draft, DraftList } from './draft.js';
import type { Writer } from './log-prefix.js';
import type { Shelf } from './shelf.js';

export interface Line {
  /** Trimmed, and without its log prefix. */
  text: string;
  indent: number;
  writer: Writer;
  /** It has no prefix, and `writer` is that of the line above. */
  isGuessed: boolean;
  /** The writer's, unless that is a guess. */
  ids: Pick<Writer, 'pid' | 'tid'>;
}

/**
 * `passed`: understood, and of no use, as are the frames of another thread. `ignored`: not understood, so if it looks
 * like a frame the user is told. `over`: the report ended before this line.
 */
export type Outcome = 'taken' | 'passed' | 'ignored' | 'over';

/** One report while it is being read. It is given the later lines of its writer. */
export interface Report {
  readonly draft: Draft;
  read(line: Line): Outcome;
  /** Called once, when no more lines will come. */
  end?(): void;
}

/** What the reports of one file share. */
export interface Scene {
  readonly crashes: DraftList;
  /** Traces with nothing to say that they are of a crash. They count only in a file that holds no other. */
  readonly headless: DraftList;
  readonly shelf: Shelf;
  /** The last fatal error that each process logged. */
  readonly loggedErrors: Map<number | undefined, string>;
  /** A tombstone ends with the process's log, twice, in which the crash comes up again. */
  isInTombstoneLog: boolean;
}

/** `open` is the writer's latest report. */
type Opener = (line: Line, scene: Scene, open: Report | undefined) => Report | undefined;

export interface Form {
  /** A long log is skimmed for these. Each character of it meets `anywhere`, so that is only for what comes in logs. */
  anywhere?: RegExp;
  atStart?: RegExp;
  /** Starts a report at an unmistakable line, which ends the writer's others. It must match one of the two above. */
  atHeading?: Opener;
  /** Starts a report at a line that no open one understood. */
  atFragment?: Opener;
}

/** A tombstone's banner, a heading in a bug report, and the line between DropBox's entries. */
export const STARTS_AFRESH = /^(?:(?:\*\*\* {1,2}){5}|-{5,6} [a-zA-Z]|={40}$)/;

const FRAME_LIKE =
  /^[^\w\s#]{0,4}\s{0,4}(?:at\s{1,4}(?:\S{1,500}$|[^\s(]{0,500} ?\()|(?:native: )?(?:frame )?#\d{1,6}:?\s|\d{1,4}\s{1,8}\S{1,300}\s{1,80}(?:0x|<unknown>))|\.(?:java|kt):\d{1,9}\)|\bpc (?:0x)?[\da-f]{3,16}\)|^\S{1,500}\.so\b.{0,20}(?:0x|\()/;

export function looksLikeFrame(text: string): boolean {
  return FRAME_LIKE.test(text);
}

/** For a line in a part of a report whose frames are not wanted. */
export function leftAside(text: string): Outcome {
  return looksLikeFrame(text) ? 'passed' : 'ignored';
}
