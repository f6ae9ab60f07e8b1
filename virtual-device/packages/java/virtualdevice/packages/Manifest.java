package virtualdevice.packages;

import java.nio.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** A compiled manifest. The framework's own parser is native code, which this device lacks. */
final class Manifest {
  private static final int STRINGS = 0x001, ELEMENT = 0x102, UTF8 = 0x100, STRING_VALUE = 3;

  private final Map<String, String> values = new HashMap<>();
  private final ByteBuffer bytes;
  private int pool;

  Manifest(byte[] compiled) {
    bytes = ByteBuffer.wrap(compiled).order(ByteOrder.LITTLE_ENDIAN);
    for (int chunk = bytes.getChar(2); chunk < compiled.length; chunk += Math.max(8, bytes.getInt(chunk + 4))) {
      if (bytes.getChar(chunk) == STRINGS) pool = chunk;
      if (bytes.getChar(chunk) == ELEMENT) readElement(chunk + bytes.getChar(chunk + 2));
    }
  }

  /** Of the first element with that name. A number is in decimal, and false is 0. */
  String get(String element, String attribute, String fallback) {
    return values.getOrDefault(element + " " + attribute, fallback);
  }

  private void readElement(int element) {
    for (int index = 0; index < bytes.getChar(element + 12); index++) {
      int attribute = element + bytes.getChar(element + 8) + index * bytes.getChar(element + 10);
      int data = bytes.getInt(attribute + 16);
      String key = string(bytes.getInt(element + 4)) + " " + string(bytes.getInt(attribute + 4));
      values.putIfAbsent(key, bytes.get(attribute + 15) == STRING_VALUE ? string(data) : String.valueOf(data));
    }
  }

  private String string(int index) {
    bytes.position(pool + bytes.getInt(pool + 20) + bytes.getInt(pool + bytes.getChar(pool + 2) + 4 * index));
    boolean isUtf8 = (bytes.getInt(pool + 16) & UTF8) != 0;
    if (isUtf8) utf8Length(); // In characters. That in bytes follows.
    byte[] text = new byte[isUtf8 ? utf8Length() : 2 * bytes.getChar()];
    bytes.get(text);
    return new String(text, isUtf8 ? StandardCharsets.UTF_8 : StandardCharsets.UTF_16LE);
  }

  private int utf8Length() {
    int first = bytes.get();
    return first >= 0 ? first : (first & 0x7f) << 8 | bytes.get() & 0xff;
  }
}
