package dev.artrun.runner;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** The body of a frame: little-endian integers, and UTF-8 strings behind their length. */
final class Payload extends ByteArrayOutputStream {
  private static final int USUAL_BYTES = 256;

  Payload() {
    super(USUAL_BYTES);
  }

  Payload number(int value) {
    if (count + 4 > buf.length) buf = Arrays.copyOf(buf, 2 * buf.length);
    for (int shift = 0; shift < 32; shift += 8) buf[count++] = (byte) (value >> shift);
    return this;
  }

  Payload text(String value) {
    if (value == null) return number(-1);
    byte[] bytes = Texts.spelt(value, false).getBytes(StandardCharsets.UTF_8);
    number(bytes.length).write(bytes, 0, bytes.length);
    return this;
  }

  void truncate(int size) {
    count = size;
  }

  byte[] array() {
    return buf;
  }
}
