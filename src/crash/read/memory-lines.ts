// Reads what a sanitizer or memory tagging says of an error, wherever that stands: alone, or inside another report.
import type { Frame, MemoryError, MemoryStack } from '../../events/crash.js';
import type { Stack } from '../diagnose/stacks.js';
import type { Draft } from './draft.js';
import { MAX_MEMORY_STACKS } from './limits.js';
import { hexAddress, parseNativeFrame } from './native-lines.js';

const SANITIZER = /ERROR: (HW)?AddressSanitizer:? (?:attempting )?(.{1,80}?)(?= on |:| \(|$)/;
const CAUSE = /^\[(MTE|GWP-ASan)\]: ([^,]{1,80}?)(?:, (.{1,300})| on .{1,300})?$/;
const STACK = /^(?:previously )?(allocated|deallocated|freed)(?: by thread (\w{1,12}).{0,80}?)?(?: here)?:$/i;
/** Stacks that say less of the error: where a thread was made, or which function's variable was overrun. */
const OTHER_STACK = /^Thread .{1,200} created by |is located in stack of thread|^Previously allocated frames/;

export class MemoryLines {
  readonly #draft: Draft;
  readonly #error: MemoryError;
  #stack: Stack | undefined;
  #isInStack = false;

  /** Undefined unless `text` announces a memory error. */
  static open(text: string, draft: Draft): MemoryLines | undefined {
    const [, isHardware, type] = SANITIZER.exec(text) ?? [];
    if (type) return new MemoryLines(draft, { tool: isHardware ? 'HWASan' : 'ASan', type, stacks: [] });
    const [, tool, cause, location] = CAUSE.exec(text) ?? [];
    if (cause === undefined) return undefined;
    return new MemoryLines(draft, { tool: tool === 'MTE' ? 'MTE' : 'GWP-ASan', type: cause, location, stacks: [] });
  }

  private constructor(draft: Draft, error: MemoryError) {
    this.#draft = draft;
    this.#error = draft.facts.memoryError = error;
    // A sanitizer begins with the stack of the access. A dump's backtrace, if one follows, replaces it.
    if (error.tool.endsWith('ASan') && error.tool !== 'GWP-ASan') this.#stack = draft.facts.frames ? {} : draft.facts;
  }

  /** Whether the frames that follow are of an allocation or a release. */
  get isInStack(): boolean {
    return this.#isInStack;
  }

  endStack(): void {
    [this.#stack, this.#isInStack] = [undefined, false];
  }

  /** Whether the line was part of it. */
  read(text: string): boolean {
    const error = this.#error;
    const heading = STACK.exec(text);
    const frame = this.#stack && (parseSanitizerFrame(text) ?? (this.#isInStack ? parseNativeFrame(text) : undefined));
    if (frame && this.#stack) {
      this.#draft.addFrame(this.#stack, frame, text.length);
    } else if (heading) {
      const stack: MemoryStack = {
        event: heading[1]?.toLowerCase() === 'allocated' ? 'allocated' : 'freed',
        thread: heading[2],
      };
      if (error.stacks.length < MAX_MEMORY_STACKS) error.stacks.push(stack);
      [this.#stack, this.#isInStack] = [stack, true];
    } else if (/^(?:READ|WRITE) of size \d/.test(text)) {
      error.access ??= text;
    } else if (/^(?:Address )?0x[\da-f]{1,16} is located /.test(text) || OTHER_STACK.test(text)) {
      if (text.includes(' is located ')) error.location ??= text;
      this.#stack = {};
    } else if (/^Cause: [a-z-]{1,40}$/.test(text) && error.type === 'tag-mismatch') {
      error.type = text.slice('Cause: '.length);
    } else {
      return false;
    }
    return true;
  }
}

/** `#0 0xADDRESS [in function] [file:line[:column]] [(library+0xPC)] [(BuildId: hex)]` */
function parseSanitizerFrame(text: string): Frame | undefined {
  const start = /^#(\d{1,6})\s{1,8}0x([\da-f]{1,16})(?:\s{1,8}(?:in )?|$)/.exec(text);
  if (!start) return undefined;
  const [described = '', buildId] = text.slice(start[0].length).split(/ ?\(BuildId: /);
  const module = /(?:^| )\(((?:[^()]|\(deleted\)){1,1000})\+0x([\da-f]{1,16})\)$/.exec(described.trimEnd());
  const named = described
    .slice(0, module?.index)
    .trim()
    .replace(/^\(<unknown module>\)$/, '');
  const place = / (\S{1,500}?):(\d{1,9})(?::\d{1,9})?$/.exec(named);
  const symbol = named.slice(0, place?.index).replace(/\+0x[\da-f]{1,16}$/, '') || undefined;
  return {
    file: module?.[1],
    symbol,
    index: Number(start[1]),
    ...(module ? { pc: hexAddress(module[2] ?? '0') } : { address: hexAddress(start[2] ?? '0') }),
    buildId: buildId && /^[\da-f]{8,128}/.exec(buildId)?.[0],
    source: place ? [{ function: symbol, file: place[1] ?? '', line: Number(place[2]) }] : undefined,
  };
}
