// The commands that the runner's Commands class reads.

export const Command = {
  dumpThreads: Buffer.of(2),
  /** After a failure under `stopAtFailure`. */
  goOn: Buffer.of(3),
  noMoreJobs: Buffer.of(4),
};
const JOB = 1;

/** Lists of pairs are flat. */
export type JobFields = Record<string, string | boolean | readonly string[] | undefined>;

export function encodeJob(fields: JobFields): Buffer {
  const texts: string[] = [];
  for (const [key, value] of Object.entries(fields)) {
    if (typeof value === 'string') texts.push(key, value);
    else if (value === true) texts.push(key, '');
    else if (value && value.length > 0) texts.push(key, value.join('\0'));
  }
  const bytes = Buffer.allocUnsafe(texts.reduce((size, text) => size + 4 + Buffer.byteLength(text), 5));
  bytes[0] = JOB;
  let offset = bytes.writeUInt32BE(texts.length / 2, 1);
  for (const text of texts) {
    const length = bytes.write(text, offset + 4);
    offset = bytes.writeUInt32BE(length, offset) + length;
  }
  return bytes;
}
