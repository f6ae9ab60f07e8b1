// Splits a line of any log format into its writer and its message. Every quantifier here is bounded.

export interface Writer {
  pid?: number;
  tid?: number;
  tag?: string;
}

export interface SplitLine {
  text: string;
  /** Absent if the line has no log prefix. */
  writer?: Writer;
  /** The line is the header of `-v long`, whose message follows. */
  isHeader?: boolean;
}

const pattern = (...parts: string[]): RegExp => new RegExp(parts.join(''));
const { raw } = String;

const GAP = raw`\s{1,80}(?!\s)`;
const PAD = raw`\s{0,80}(?!\s)`;
const PID = raw`(?<pid>\d{1,7})`;
const TID = raw`(?<tid>\d{1,7}|0x[\da-f]{1,8})`;
const UID = raw`(?:[\w.]{1,20}:\s{0,8})?`;
const LEVEL = '(?:[VDIWEFA]|VERBOSE|DEBUG|INFO|WARN|ERROR|FATAL|ASSERT)';
const TAG = '(?<tag>[^:]{0,100})';

/** What may stand before a prefix: parts of a time stamp, and the marks of CI services, grep, mail and the kernel. */
const LEAD_IN = new RegExp(
  raw`${PAD}(?:` +
    [
      raw`(?:\d{4}[-/])?\d\d[-/]\d\d(?:[-/]\d{4})?(?:T|\s|$)`,
      raw`\d\d?:\d\d:\d\d(?:[.,:]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?:?(?:\s|$)`,
      raw`(?:\d{1,12}\.\d{3,9}|[+-]\d{4}|[AP]M|UTC)\s`,
      raw`\[[^[\]]{0,80}\]:? ?`,
      raw`(?:>|//)(?: |$)`,
      raw`[\w.-]{1,60} {1,20}\| `,
      raw`(?:[\w./-]{1,80}:)?\d{1,9}[:-](?=\d\d-\d\d |\d{4}-\d\d-|[VDIWEFA]/)`,
      raw`[^\t]{1,80}\t[^\t]{1,80}\t(?=\d{4}-\d\d-\d\dT)`,
    ].join('|') +
    ')',
  'y',
);
const MAX_LEAD_INS = 12;

const LONG_HEADER = pattern(raw`^\s{0,8}\[ ?[^[\]]{0,90}?[ :]${PID}:\s{0,8}${TID} ${LEVEL}/(?<tag>.{0,100})\]${PAD}$`);
const THREADTIME = raw`${PID}${GAP}${TID}${GAP}${LEVEL}\s${TAG}:`;
const BRIEF = raw`${LEVEL}/(?<tag>(?:[^(:]|:(?! )){0,100})\(\s{0,8}${UID}${PID}\):`;
const PROCESS_OR_THREAD = pattern(raw`^${PAD}[VDIWEFA]\((?<ids>[\w .:]{1,40})\) ?`);
const PROCESS_TAG = / {2}\(([^()]{0,100})\)$/;

const PREFIXES = [
  raw`(?:[\w.]{1,20}:?${GAP})?${THREADTIME}`,
  BRIEF,
  // Android Studio before Dolphin, and `-v tag`.
  raw`(?:${PID}-${TID}(?:/\S{1,200})? |[\w.:?]{1,200} (?=[VDIWEFA]/(?:DEBUG|libc|AndroidRuntime)))?${LEVEL}/${TAG}:`,
  // Android Studio since, where any column can be hidden.
  raw`${PID}-${TID}${GAP}(?:(?<tag>\S{1,100})${GAP}(?:\S{1,200}${GAP}){0,3}?)??[VDIWEFA](?: |$)`,
  raw`(?:${PID}${GAP})?(?:(?<tag>[\w.-]{1,100})${GAP}(?:[\w.:-]{1,200}${GAP})?)?[VDIWEFA] (?= )`,
  // Unity's logcat window.
  raw`${PID}${GAP}${TID}${GAP}(?:Verbose|Debug|Info|Warn|Error|Fatal)${GAP}(?<tag>[^\s:]{1,100}):?`,
  // Prefixes that were partly cut away, and the kernel's log.
  raw`[VDIWEFA] (?<tag>[^\s:]{1,100})\s{0,8}:`,
  raw`(?<tag>DEBUG|libc|AndroidRuntime|CRASH)\s{0,8}:`,
].map((prefix) => pattern('^', PAD, prefix, ' ?'));

/** These are distinctive enough to be looked for behind a lead-in of unknown shape. */
const DISTANT_PREFIXES = [raw`\d\.\d{3,9}${GAP}${THREADTIME} ?`, raw`\b(?=[VDIWEFA]/\w{3})${BRIEF} ?`].map((prefix) =>
  pattern(prefix),
);
const MAX_PREFIX_CHARS = 300;

// eslint-disable-next-line no-control-regex
const INVISIBLE = /(?:\x1b|\^\[|\u241b)\[[\d;]{0,30}[mK]|[\0\ufeff\u200b]/g;

/** Without colours, and without the characters that copying from a web page adds. */
export function plainText(text: string): string {
  return text.replace(INVISIBLE, '').replaceAll('\u00a0', ' ');
}

export function splitLine(line: string): SplitLine {
  let text = plainText(line);
  for (let count = 0; count < MAX_LEAD_INS; count++) {
    const header = LONG_HEADER.exec(text);
    if (header) return { text: '', writer: writerOf(header), isHeader: true };
    LEAD_IN.lastIndex = 0;
    if (!LEAD_IN.test(text)) break;
    text = text.slice(LEAD_IN.lastIndex);
  }
  const head = text.slice(0, MAX_PREFIX_CHARS);
  const match = firstMatch(PREFIXES, head) ?? firstMatch(DISTANT_PREFIXES, head);
  if (match) return { text: text.slice(match.index + match[0].length), writer: writerOf(match) };
  return splitProcessOrThread(text) ?? { text };
}

/** `F(1000:123)` is a uid and pid in `-v process`, which ends with the tag, but a pid and tid in `-v thread`. */
function splitProcessOrThread(line: string): SplitLine | undefined {
  const match = PROCESS_OR_THREAD.exec(line);
  if (!match) return undefined;
  const ids = (match.groups?.ids ?? '').split(':').map((id) => Number(id) || undefined);
  const text = line.slice(match[0].length).trimEnd();
  const tag = PROCESS_TAG.exec(line.trimEnd());
  if (tag) return { text: text.slice(0, -tag[0].length), writer: { pid: ids.at(-1), tag: tag[1] } };
  return { text, writer: ids.length > 1 ? { pid: ids.at(-2), tid: ids.at(-1) } : { pid: ids[0] } };
}

function firstMatch(patterns: RegExp[], text: string): RegExpExecArray | undefined {
  for (const candidate of patterns) {
    const match = candidate.exec(text);
    if (match) return match;
  }
  return undefined;
}

function writerOf(match: RegExpExecArray): Writer {
  const { pid, tid, tag } = match.groups ?? {};
  return { pid: Number(pid) || undefined, tid: Number(tid) || undefined, tag: tag?.trim() };
}
