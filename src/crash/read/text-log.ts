// Feeds the lines of a text file to a collector, each with its writer.
import { type Collector, detach } from './collector.js';
import { LineSplitter } from './line-splitter.js';
import { splitLine, type Writer } from './log-prefix.js';
import { STARTS_AFRESH } from './form.js';

/** A line of a report behind a prefix of unknown shape, which ends in a separator. */
const BEHIND_UNKNOWN_PREFIX =
  /(?<=[:|\])>]\s{1,16}|\t| {2}|Stack frame |\d |^[AEF] )(?<!native: {1,8})(?:at [a-zA-Z_$][\w$]{0,100}\.[\w$<-]|Caused by: |\*\*\* \*\*\* |(?:\*\*\* )?FATAL EXCEPTION[: ]|Fatal signal \d|pid: \d|signal \d{1,3} \(|Abort message: |ABI: '|Cause: |backtrace:$|#\d{2,6} {1,2}pc )/;
/** The start of a message, or of a command or source line that only quotes a report. */
const NO_PREFIX = /^\s{0,200}[a-z]\w{0,40}\.[\w$.]{1,200}:(?: |$)|(?:Abort message|Cause|Exception|Error):|["'`]/;
const MAX_PREFIX_CHARS = 200;
/** Android Studio indents the later lines of an entry by at least this. */
const CONTINUATION = '    ';

/** Markdown's, where they share a line with the report. */
const CODE_MARKS = /^`{1,3}|```$|(?<=\))`$/g;
/** Where a line ended, before a web form made a space of it. */
const LOST_LINE_END =
  /(?<=\S) {1,8}(?=at [a-zA-Z][\w$]{0,100}\.[\w$.<>-]{1,500} ?\(|#\d{2,3} {1,2}pc )|(?<=\)|\d more) {1,8}(?=Caused by|\.\.\. \d)/;
const MIN_LOST_LINE_ENDS = 3;
const MIN_JOINED_CHARS = 100;

export async function readTextLog(chunks: AsyncIterable<string>, collector: Collector): Promise<void> {
  const log = new TextLog(collector);
  const lines = new LineSplitter((line) => log.add(line));
  for await (const chunk of chunks) lines.write(chunk);
  lines.end();
}

class TextLog {
  readonly #collector: Collector;
  #writer: Writer = {};
  #isUnderHeader = false;
  /** The last line that was skimmed, which in `-v long` is the header of the next. */
  #skimmed: string | undefined;
  /** The last unknown prefix, with every digit as 0. */
  #unknownPrefix = '';
  #number = 0;

  constructor(collector: Collector) {
    this.#collector = collector;
  }

  add(line: string): void {
    this.#number++;
    if (!this.#collector.wants(line) || this.#collector.skips(line)) {
      if (line !== '') this.#skimmed = line;
      return;
    }
    if (this.#skimmed !== undefined) this.#read(this.#skimmed);
    this.#skimmed = undefined;
    this.#read(line);
  }

  #read(line: string): void {
    const { text, writer, isHeader = false } = splitLine(detach(line));
    if (writer) {
      this.#writer = writer;
      this.#isUnderHeader = isHeader;
      if (!isHeader) this.#collector.addLine(text, writer, this.#number);
    } else if (this.#isUnderHeader) {
      this.#collector.addLine(text, this.#writer, this.#number);
    } else {
      // A report that is pasted below a log is not the work of that log's last writer.
      if (STARTS_AFRESH.test(text)) this.#writer = {};
      const isGuessed = !text.startsWith(CONTINUATION);
      for (const part of linesIn(text.replace(CODE_MARKS, ''))) {
        this.#collector.addLine(this.#withoutUnknownPrefix(part), this.#writer, this.#number, isGuessed);
      }
    }
  }

  /** Learns a prefix from a line that is unmistakable, to take it off those that are not, such as Java frames. */
  #withoutUnknownPrefix(text: string): string {
    const { length } = this.#unknownPrefix;
    if (length > 0 && shapeOf(text.slice(0, length + 1)).trimEnd() === this.#unknownPrefix) return text.slice(length);
    const start = BEHIND_UNKNOWN_PREFIX.exec(text.slice(0, MAX_PREFIX_CHARS))?.index ?? 0;
    const prefix = text.slice(0, start).trimEnd();
    if (prefix === '' || NO_PREFIX.test(prefix)) return text;
    this.#unknownPrefix = shapeOf(prefix);
    return text.slice(start);
  }
}

/** The lines that were joined into this one. */
function linesIn(text: string): string[] {
  const parts = text.length > MIN_JOINED_CHARS ? text.split(LOST_LINE_END) : [];
  return parts.length > MIN_LOST_LINE_ENDS ? parts : [text];
}

function shapeOf(prefix: string): string {
  return prefix.replace(/\d/g, '0');
}
