// A native crash from Crashlytics. The page gives each frame as three lines: its number, its library and its function.
import type { Frame } from '../../../events/crash.js';
import { Draft } from '../draft.js';
import { leftAside, looksLikeFrame, type Form, type Line, type Outcome, type Report, type Scene } from '../form.js';
import { parseJavaFrame } from '../java-trace.js';
import { hexAddress, parseColumnFrame, parseFunction, parseNativeFrame } from '../native-lines.js';

const CRASHED = /^(?:#\d{1,4}\. )?Crashed: ?/;
const SIGNAL = /(?:^|: {0,4})(SIG[A-Z]{2,8}) {1,4}0x([\da-f]{1,16})$/;
const LIBRARY =
  /^(\S{1,300}\.(?:so|apk|oat|odex|vdex|jar|art)|app_process\d{0,2}|linker\d{0,2}|\(Missing\))(?:\s{1,80}|$)/;

export const crashlyticsNative: Form = {
  atStart: /(?:#\d{1,4}\. )?Crashed:|(?:[a-zA-Z][\w -]{0,60}: {0,4})?SIG[A-Z]{2,8} {1,4}0x/,
  atHeading(line, scene, open) {
    const isSecondLine = open instanceof CrashedThread && open.awaitsSignal && !CRASHED.test(line.text);
    if (isSecondLine || line.writer.tag !== undefined) return undefined;
    return CRASHED.test(line.text) || SIGNAL.test(line.text) ? new CrashedThread(line.text, scene) : undefined;
  },
};

class CrashedThread implements Report {
  readonly draft = new Draft('native');
  readonly #scene: Scene;
  /** The page's frame that still lacks its function. */
  #pending: Frame | undefined;
  #isAfterBlank = false;
  #isInOtherThreads = false;

  constructor(heading: string, scene: Scene) {
    this.#scene = scene;
    const title = heading
      .replace(CRASHED, '')
      .replace(SIGNAL, '')
      .replace(/ ?#\d{1,9} ?$/, '')
      .trim();
    if (title.includes('null pointer')) this.draft.state({ cause: title });
    else if (title !== '' && title !== 'Thread') this.draft.state({ threadName: title });
    this.#readSignal(heading);
  }

  get awaitsSignal(): boolean {
    return !this.draft.isListed;
  }

  read({ text }: Line): Outcome {
    const isAfterBlank = this.#isAfterBlank;
    this.#isAfterBlank = text === '';
    if (text === '') return 'ignored';
    if (this.#isInOtherThreads) return leftAside(text);
    if ((this.awaitsSignal && this.#readSignal(text)) || /^\d{1,4}$/.test(text)) {
      this.#pending = undefined;
      return 'taken';
    }
    // Under an exception, the same heading stands above a copy of its thread.
    if (!this.draft.isListed && parseJavaFrame(text)) return 'passed';
    if (this.#readFrame(text)) return 'taken';
    const isHeading = isAfterBlank || /^Thread(?: #\d{1,9})?$|:$/.test(text);
    if (this.draft.facts.frames && isHeading && !looksLikeFrame(text)) this.#isInOtherThreads = true;
    return 'ignored';
  }

  #readSignal(text: string): boolean {
    const [, signal, digits = '0'] = SIGNAL.exec(text) ?? [];
    if (signal === undefined) return false;
    // For a signal that has no address, it shows 0 or the sender's ids.
    this.draft.state({ signal, faultAddress: /SEGV|BUS|ILL|FPE/.test(signal) ? hexAddress(digits) : undefined });
    this.#scene.crashes.add(this.draft);
    return true;
  }

  #readFrame(text: string): boolean {
    const { facts } = this.draft;
    const unnumbered = text.replace(/^\d{1,4}\s{1,8}/, '');
    const library = LIBRARY.exec(unnumbered);
    if (this.#pending && (!library || text === '(Missing)')) {
      if (this.draft.reserve(text.length)) Object.assign(this.#pending, describe(text));
      this.#pending = undefined;
      return true;
    }
    const rest = unnumbered.slice(library?.[0].length);
    const parsed =
      parseNativeFrame(text) ?? parseColumnFrame(text) ?? (library && { file: library[1], ...describe(rest) });
    const frame = parsed ? { index: facts.frames?.length ?? 0, ...parsed } : parseJavaFrame(text);
    if (frame === undefined) return false;
    this.#scene.crashes.add(this.draft);
    this.draft.addFrame(facts, frame, text.length);
    this.#pending = library && rest === '' ? frame : undefined;
    return true;
  }
}

function describe(text: string): Frame {
  return { ...parseFunction(text), buildId: /^\(Missing BuildId ([\da-f]{8,128})\)/.exec(text)?.[1] };
}
