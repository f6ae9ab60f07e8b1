// The text of `am instrument -r`: bundles of keys and values, each closed by a code (AOSP: am's Instrument.java).

export type Bundle = ReadonlyMap<string, string>;

export type AmMessage =
  | { kind: 'status' | 'result'; code: number; values: Bundle }
  /** A line outside any bundle, such as am's own complaint. */
  | { kind: 'text'; text: string };

const VALUE = /^INSTRUMENTATION_(STATUS|RESULT): ([^=]*)=(.*)$/s;
const CODE = /^INSTRUMENTATION_(STATUS_)?CODE: (-?\d+)\r?$/;
const COMPLAINT = /^(INSTRUMENTATION_(FAILED|ABORTED): |onError: commandError=)/;

/** A line counts only once it is whole, so output that is cut in a number is never misread. */
export class AmOutput {
  readonly #decoder = new TextDecoder();
  #unread = '';
  #bundles = { STATUS: new Map<string, string>(), RESULT: new Map<string, string>() };
  /** The value that further lines belong to. Nothing marks where one ends. */
  #open: { bundle: Map<string, string>; key: string } | undefined;

  read(data: Buffer): AmMessage[] {
    const lines = (this.#unread + this.#decoder.decode(data, { stream: true })).split('\n');
    this.#unread = lines.pop() ?? '';
    return lines.flatMap((line) => this.#readLine(line) ?? []);
  }

  #readLine(line: string): AmMessage | undefined {
    const [value, code] = [VALUE.exec(line), CODE.exec(line)];
    if (value) {
      const [, kind, key = '', text = ''] = value;
      this.#open = { bundle: this.#bundles[kind === 'STATUS' ? 'STATUS' : 'RESULT'].set(key, text), key };
      return undefined;
    }
    if (this.#open && !code && !COMPLAINT.test(line)) {
      const { bundle, key } = this.#open;
      bundle.set(key, `${bundle.get(key)}\n${line}`);
      return undefined;
    }
    this.#open = undefined;
    if (!code) return { kind: 'text', text: line };
    const kind = code[1] ? 'STATUS' : 'RESULT';
    const values = this.#bundles[kind];
    this.#bundles[kind] = new Map();
    return { kind: code[1] ? 'status' : 'result', code: Number(code[2]), values };
  }
}
