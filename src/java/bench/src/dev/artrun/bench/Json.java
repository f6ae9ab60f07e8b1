package dev.artrun.bench;

import java.util.Collection;

/** A JSON object under construction. Values are numbers, booleans, text, other objects, or collections of those. */
final class Json {
  private final StringBuilder members = new StringBuilder();

  /** A null value leaves the key out. */
  Json put(String key, Object value) {
    if (value == null) return this;
    if (members.length() > 0) members.append(',');
    append(key);
    members.append(':');
    append(value);
    return this;
  }

  private void append(Object value) {
    if (value instanceof Collection) {
      members.append('[');
      String separator = "";
      for (Object item : (Collection<?>) value) {
        members.append(separator);
        append(item);
        separator = ",";
      }
      members.append(']');
    } else if (value instanceof String) {
      members.append('"');
      for (char unit : ((String) value).toCharArray()) {
        if (unit >= ' ' && unit != '"' && unit != '\\') members.append(unit);
        else members.append("\\u").append(Integer.toHexString(0x10000 | unit).substring(1));
      }
      members.append('"');
    } else {
      members.append(value);
    }
  }

  @Override
  public String toString() {
    return "{" + members + "}";
  }
}
