// The one way in which a user's file becomes text.
import { decodeBuffer } from 'encoding-sniffer';

/** UTF-8, or what a byte order mark says. Looking no further keeps a `<meta charset>` in a string from counting. */
export function decodeText(bytes: Buffer): string {
  return decodeBuffer(bytes, { defaultEncoding: 'utf-8', maxBytes: 4 });
}
