import { Readable } from 'node:stream';
import protobuf from 'protobufjs';
import { expect } from 'vitest';
import { packageFile } from '../../../src/core/package-root.js';
import { readInput } from '../../../src/crash/read/input.js';
import { readCrashes } from '../../../src/crash/read/read.js';

export function read(content, warn?) {
  return readCrashes(Readable.from([Buffer.from(content)]), warn);
}

/** Crashes and hangs. Without `warn`, a warning is a failure. */
export function readAll(content, warn = (message: string): void => expect.fail(message)) {
  return readInput(Readable.from([Buffer.from(content)]), warn);
}

const LABELS = 'kind pid tid threadName signal code faultAddress abi abortMessage exception'.split(' ');

/** A crash in the form that expected values are written in. */
export function labelsOf(crash) {
  const top = crash.frames?.[0];
  return {
    ...Object.fromEntries(LABELS.map((key) => [key, crash[key]])),
    frameCount: crash.frames?.length,
    topFrame: top && { file: top.file, symbol: top.symbol },
  };
}

export function captured(name) {
  return packageFile('test/fixtures/crash/captured', name);
}

export const BANNER = Array(16).fill('***').join(' ');

/** Lines of a backtrace, from `file (symbol)` texts. */
export function backtrace(...frames) {
  const lines = frames.map((frame, index) => `  #${String(index).padStart(2, '0')} pc 0000000000001000  ${frame}`);
  return ['backtrace:', ...lines].join('\n');
}

/** A protobuf tombstone with one frame, after a thread that did not crash. */
export function protoTombstone(arch = 1) {
  const message = (...fields) => {
    const writer = protobuf.Writer.create();
    for (const [number, value] of fields) {
      if (typeof value === 'number' || typeof value === 'bigint') writer.uint32(number << 3).uint64(String(value));
      else writer.uint32((number << 3) | 2).bytes(Buffer.from(value));
    }
    return Buffer.from(writer.finish());
  };
  const frame = message([1, 0x1234], [4, '_ZN4game4drawEi'], [5, 8], [6, '/data/libgame.so'], [8, 'abcdef01']);
  return message(
    ...(arch ? [[1, arch]] : []),
    [2, 'maker/model'],
    [5, 70],
    [6, 71],
    [9, 'dalvikvm64'],
    [10, message([1, 11], [2, 'SIGSEGV'], [4, 'SEGV_ACCERR'], [8, 1], [9, 0xb400007a2a46b001n])],
    [14, Buffer.from('bad \xff byte\nmore', 'latin1')],
    [16, message([1, 70], [2, message([2, 'main'])])],
    [16, message([1, 71], [2, message([2, 'worker'], [3, message([1, 'sp'], [2, 0x7000])], [4, frame])])],
    [99, 'a field of the future'],
  );
}
