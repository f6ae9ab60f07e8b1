// As much of the Java Debug Wire Protocol as it takes to stop at a breakpoint.
import assert from 'node:assert';
import { on } from 'node:events';
import type { Socket } from 'node:net';

const HANDSHAKE = 'JDWP-Handshake';
const HEADER_BYTES = 11;
const REPLY_FLAG = 0x80;
const SUSPEND_ALL = 2;
const EventKind = { breakpoint: 2, classPrepare: 8 } as const;
const Modifier = { classMatch: 5, location: 7 } as const;
const Command = {
  dispose: [1, 6],
  idSizes: [1, 7],
  resume: [1, 9],
  methods: [2, 5],
  requestEvent: [15, 1],
} as const;

export class JdwpClient {
  readonly #socket: Socket;
  readonly #chunks: AsyncIterator<Buffer[], undefined>;
  readonly #events: Buffer[] = [];
  #unread = Buffer.alloc(0);
  #lastId = 0;

  constructor(socket: Socket, signal: AbortSignal) {
    this.#socket = socket;
    this.#chunks = on(socket, 'data', { signal, close: ['close'] });
  }

  /** Lets a VM that waits at its start run to the first instruction of the method. */
  async runTo(className: string, methodName: string): Promise<void> {
    this.#socket.write(HANDSHAKE);
    assert((await this.#read(HANDSHAKE.length)).toString() === HANDSHAKE, 'the VM did not answer the handshake');
    const sizes = await this.#ask('idSizes');
    const [methodBytes, threadBytes, typeBytes] = [sizes.readInt32BE(4), sizes.readInt32BE(8), sizes.readInt32BE(12)];
    const loaded = await this.#runUntil(
      EventKind.classPrepare,
      Modifier.classMatch,
      int(className.length),
      Buffer.from(className),
    );
    const [tag, type] = [
      loaded.subarray(threadBytes, threadBytes + 1),
      loaded.subarray(threadBytes + 1, threadBytes + 1 + typeBytes),
    ];
    // Each method's id comes just before its name.
    const methods = await this.#ask('methods', type);
    const nameAt = methods.indexOf(Buffer.concat([int(methodName.length), Buffer.from(methodName)]));
    assert(nameAt >= methodBytes, `the VM does not list ${className}.${methodName}`);
    const method = methods.subarray(nameAt - methodBytes, nameAt);
    await this.#runUntil(EventKind.breakpoint, Modifier.location, tag, type, method, Buffer.alloc(8));
  }

  /** The VM goes on by itself. */
  async leave(): Promise<void> {
    await this.#ask('dispose');
  }

  /** Returns the event's data, from its thread on. */
  async #runUntil(kind: number, modifier: number, ...values: Buffer[]): Promise<Buffer> {
    await this.#ask('requestEvent', Buffer.of(kind, SUSPEND_ALL), int(1), Buffer.of(modifier), ...values);
    await this.#ask('resume');
    for (;;) {
      // A set of events starts with its suspend policy and their count, and each event with its kind and request.
      const event = this.#events.shift() ?? (await this.#packet()).subarray(HEADER_BYTES);
      if (event[5] === kind) return event.subarray(10);
    }
  }

  async #ask(name: keyof typeof Command, ...values: Buffer[]): Promise<Buffer> {
    const body = Buffer.concat(values);
    const header = [int(HEADER_BYTES + body.length), int(++this.#lastId), Buffer.of(0, ...Command[name])];
    this.#socket.write(Buffer.concat([...header, body]));
    for (;;) {
      const packet = await this.#packet();
      if (packet[8] !== REPLY_FLAG) {
        this.#events.push(packet.subarray(HEADER_BYTES));
        continue;
      }
      assert(packet.readUInt16BE(9) === 0, `the VM answered ${name} with JDWP error ${packet.readUInt16BE(9)}`);
      return packet.subarray(HEADER_BYTES);
    }
  }

  async #packet(): Promise<Buffer> {
    const length = await this.#read(4);
    assert(length.readInt32BE() >= HEADER_BYTES, 'the VM sent a damaged packet');
    return Buffer.concat([length, await this.#read(length.readInt32BE() - 4)]);
  }

  async #read(size: number): Promise<Buffer> {
    while (this.#unread.length < size) {
      const { value } = await this.#chunks.next();
      assert(value, 'the VM closed the connection before it reached a breakpoint');
      this.#unread = Buffer.concat([this.#unread, ...value]);
    }
    const bytes = this.#unread.subarray(0, size);
    this.#unread = this.#unread.subarray(size);
    return bytes;
  }
}

function int(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeInt32BE(value);
  return bytes;
}
