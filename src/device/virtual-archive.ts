// Fetches a packed virtual device. `virtual-device/build --unpack` checks what it holds.
import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { DeviceError, messageOf } from '../core/errors.js';

/** A URL that ends in `#sha256=HEX` must give exactly that file. */
export async function downloadArchive(address: string, file: string, signal?: AbortSignal): Promise<void> {
  const url = URL.parse(address);
  if (!url || url.username || url.password || !/^(#sha256=[\da-f]{64})?$/.test(url.hash)) {
    throw new DeviceError("the archive's URL is not valid", 'give no user in it, and after # only sha256=HEX');
  }
  const name = url.origin + url.pathname; // A query may hold a token.
  process.stderr.write(`downloading the virtual device from ${name}\n`);
  try {
    const response = await fetch(url, { signal });
    if (!response.ok || !response.body) throw new Error(`status ${response.status}`);
    await pipeline(response.body, createWriteStream(file));
  } catch (error) {
    signal?.throwIfAborted();
    const reason = messageOf((error as Error).cause ?? error);
    throw new DeviceError(`cannot download ${name} (${reason})`, 'check the URL, or download it and name the file');
  }
  if (!url.hash) return;
  const hash = createHash('sha256');
  await pipeline(createReadStream(file), hash);
  const found = `#sha256=${hash.digest('hex')}`;
  if (found !== url.hash) throw new DeviceError(`${name} has another checksum than its URL names: ${found}`);
}
