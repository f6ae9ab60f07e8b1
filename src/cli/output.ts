// Standard output and error. What cannot be written there is lost, so that is an error, unless the reader has gone.
import { writeFileSync } from 'node:fs';
import { Socket } from 'node:net';
import type { Writable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { codeOf, messageOf, UserError } from '../core/errors.js';
import { visibleMessage } from '../report/visible-text.js';
import { defuseWorkflowCommands } from '../report/workflow-text.js';

/** As after `| head`. */
const CLOSED_PIPE = ['EPIPE', 'ECONNRESET', 'ENOTCONN', 'EOF', 'ERR_STREAM_DESTROYED'];

const loss = new AbortController();

/** Aborts with a `UserError` once output is lost. */
export const outputLost: AbortSignal = loss.signal;

export function watchOutput(): void {
  for (const [name, stream] of Object.entries({ output: process.stdout, error: process.stderr })) {
    writeWholeChunks(stream, stream.fd);
    stream.on('error', (error) => {
      // A terminal fails only when its window has been closed.
      if (stream.isTTY || CLOSED_PIPE.includes(codeOf(error) ?? '')) return;
      const hint = 'free some space, or send it to another file';
      loss.abort(new UserError(`cannot write to standard ${name} (${messageOf(error)})`, hint));
    });
  }
}

/** Node's stream for a file takes a short write, as on a disk that is filling up, for a whole one. */
function writeWholeChunks(stream: Writable, descriptor: number): void {
  if (stream instanceof Socket) return;
  stream._write = (chunk: Buffer, _encoding, done) => {
    try {
      writeFileSync(descriptor, chunk);
    } catch (error) {
      return done(error as Error);
    }
    done();
  };
}

/** Waits until pipes have taken all the output, and any failure to write has been told. */
export async function flushOutput(): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) await new Promise((resolve) => stream.write('', resolve));
  await setImmediate();
}

/** Writes lines that may quote anything: a file's name, a tool's output, a device's answer. */
export function printMessage(text: string, stream: Writable = process.stderr): void {
  const visible = visibleMessage(text);
  stream.write(`${process.env.GITHUB_ACTIONS ? defuseWorkflowCommands(visible) : visible}\n`);
}
