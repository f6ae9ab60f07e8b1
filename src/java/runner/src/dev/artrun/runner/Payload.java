package dev.artrun.runner;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;

/** The body of a frame: little-endian integers, and UTF-8 strings behind their length. */
final class Payload extends ByteArrayOutputStream {
  Payload number(int value) {
    for (int shift = 0; shift < 32; shift += 8) write(value >> shift);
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
