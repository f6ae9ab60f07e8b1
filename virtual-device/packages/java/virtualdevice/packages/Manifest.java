package virtualdevice.packages;

import java.nio.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** A compiled manifest. The framework's own parser is native code, which this device lacks. */
final class Manifest {
  private static final int STRINGS = 0x001, ELEMENT = 0x102, ELEMENT_END = 0x103, UTF8 = 0x100, STRING_VALUE = 3;

  /** The attributes of each element, by its path below the root. */
  private final Map<String, List<Map<String, String>>> elements = new HashMap<>();
  private final Deque<String> open = new ArrayDeque<>();
  private final ByteBuffer bytes;
  private int pool;

  Manifest(byte[] compiled) {
    bytes = ByteBuffer.wrap(compiled).order(ByteOrder.LITTLE_ENDIAN);
    for (int chunk = bytes.getChar(2); chunk < compiled.length; chunk += Math.max(8, bytes.getInt(chunk + 4))) {
      if (bytes.getChar(chunk) == STRINGS) pool = chunk;
      if (bytes.getChar(chunk) == ELEMENT) readElement(chunk + bytes.getChar(chunk + 2));
      if (bytes.getChar(chunk) == ELEMENT_END) open.pop();
    }
  }

  /** Of the first element with that name. A number is in decimal, and false is 0. */
  String get(String element, String attribute, String fallback) {
    List<String> values = all(element, attribute);
    return values.isEmpty() || values.get(0) == null ? fallback : values.get(0);
  }

  /** One for each such element, and null where it lacks the attribute. */
  List<String> all(String element, String attribute) {
    List<String> values = new ArrayList<>();
    for (Map<String, String> attributes : elements.getOrDefault(element, Collections.emptyList())) values.add(attributes.get(attribute));
    return values;
  }

  private void readElement(int element) {
    String name = string(bytes.getInt(element + 4));
    open.push(open.size() > 1 ? open.peek() + "/" + name : name);
    Map<String, String> attributes = new HashMap<>();
    for (int index = 0; index < bytes.getChar(element + 12); index++) {
      int attribute = element + bytes.getChar(element + 8) + index * bytes.getChar(element + 10);
      int data = bytes.getInt(attribute + 16);
      attributes.put(string(bytes.getInt(attribute + 4)), bytes.get(attribute + 15) == STRING_VALUE ? string(data) : String.valueOf(data));
    }
    elements.putIfAbsent(open.peek(), new ArrayList<>());
    elements.get(open.peek()).add(attributes);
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
