// adb's shell protocol, version 2, which keeps stdout, stderr and the exit status apart (AOSP: shell_protocol.h).
import type { Socket } from 'node:net';
import { deferred, within } from '../core/time.js';
import { DeviceLostError, openDeviceService, type AdbDevice } from './device.js';

const Packet = { stdin: 0, stdout: 1, stderr: 2, exit: 3, closeStdin: 4 } as const;
const HEADER_BYTES = 5;
/** What the oldest adbd takes in one packet. */
const MAX_INPUT_BYTES = 4096 - HEADER_BYTES;

export interface ShellListener {
  stdout(data: Buffer): void;
  stderr(data: Buffer): void;
}

export class Shell {
  /** The exit status, or undefined if the connection closed without one. */
  readonly exited: Promise<number | undefined>;
  readonly socket: Socket;
  #isInputOpen = true;

  /** Closing the connection sends SIGHUP to the shell, and to none of its children. */
  static async start(device: AdbDevice, command: string, listener: ShellListener): Promise<Shell> {
    device.trace(command);
    return new Shell((await openDeviceService(device, `shell,v2,raw:${command}`)).socket, listener);
  }

  private constructor(socket: Socket, listener: ShellListener) {
    const { promise, resolve } = deferred<number | undefined>();
    this.exited = promise;
    this.socket = socket;
    let unread: Buffer = Buffer.alloc(0);
    socket.on('data', (data: Buffer) => {
      unread = unread.length === 0 ? data : Buffer.concat([unread, data]);
      while (unread.length >= HEADER_BYTES) {
        const end = HEADER_BYTES + unread.readUInt32LE(1);
        if (unread.length < end) return;
        const [id, body] = [unread[0], unread.subarray(HEADER_BYTES, end)];
        unread = unread.subarray(end);
        if (id === Packet.stdout) listener.stdout(body);
        else if (id === Packet.stderr) listener.stderr(body);
        else if (id === Packet.exit) {
          resolve(body[0]);
          socket.destroy();
        }
      }
    });
    socket.on('close', () => resolve(undefined));
    if (socket.destroyed) resolve(undefined);
    socket.resume();
  }

  /**
   * The adb server holds a small packet back until the last is acknowledged, which TCP here delays by 40 ms unless
   * there is a reply to send. So this replies with empty input. It is only for a command that lasts until its input is
   * closed: a write that crosses the connection's end resets it, and the last output is lost. Returns what ends it.
   */
  acknowledgeAtOnce(): () => void {
    const acknowledge = (): void => this.#send(header(Packet.stdin, 0));
    this.socket.prependListener('data', acknowledge);
    acknowledge();
    return () => void this.socket.off('data', acknowledge);
  }

  /** Returns false if the caller should wait for the socket's `drain`. */
  write(data: Buffer): boolean {
    const packets: Buffer[] = [];
    for (let start = 0; start < data.length; start += MAX_INPUT_BYTES) {
      const body = data.subarray(start, start + MAX_INPUT_BYTES);
      packets.push(header(Packet.stdin, body.length), body);
    }
    this.#send(Buffer.concat(packets));
    return !this.socket.writableNeedDrain;
  }

  closeInput(): void {
    this.#send(header(Packet.closeStdin, 0));
    this.#isInputOpen = false;
  }

  close(): void {
    this.socket.destroy();
  }

  /** What is sent in one go leaves in one write, since each wakes the server, adbd and the reader. */
  #send(packets: Buffer): void {
    if (!this.#isInputOpen || !this.socket.writable) return;
    if (this.socket.writableCorked === 0) {
      this.socket.cork();
      process.nextTick(() => this.socket.uncork());
    }
    this.socket.write(packets);
  }
}

function header(id: number, length: number): Buffer {
  const bytes = Buffer.alloc(HEADER_BYTES, id);
  bytes.writeUInt32LE(length, 1);
  return bytes;
}

export interface ShellResult {
  /** Both streams. */
  output: string;
  status: number;
}

export async function runShell(device: AdbDevice, command: string, timeoutMs = 30_000): Promise<ShellResult> {
  const chunks: Buffer[] = [];
  const keep = (data: Buffer): void => void chunks.push(data);
  const shell = await Shell.start(device, command, { stdout: keep, stderr: keep });
  shell.closeInput();
  const status = await within(timeoutMs, shell.exited);
  shell.close();
  if (status === undefined) throw new DeviceLostError(device.serial, 'it did not finish a command');
  return { output: Buffer.concat(chunks).toString(), status };
}
