package dev.artrun.maven;

import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;

/** A JSON object. What is no map, list, number or boolean is written as its text. */
final class Json {
  private final Map<String, Object> members = new LinkedHashMap<>();

  /** A null value leaves the key out. */
  Json with(String key, Object value) {
    if (value != null) members.put(key, value);
    return this;
  }

  static String of(Object value) {
    if (value instanceof Json) return of(((Json) value).members);
    if (value instanceof Object[]) return of(Arrays.asList((Object[]) value));
    if (value instanceof Map) {
      StringJoiner object = new StringJoiner(",", "{", "}");
      for (Map.Entry<?, ?> it : ((Map<?, ?>) value).entrySet()) object.add(of(String.valueOf(it.getKey())) + ":" + of(it.getValue()));
      return object.toString();
    }
    if (value instanceof Collection) {
      StringJoiner array = new StringJoiner(",", "[", "]");
      for (Object item : (Collection<?>) value) if (item != null) array.add(of(item));
      return array.toString();
    }
    if (value == null || value instanceof Number || value instanceof Boolean) return String.valueOf(value);
    StringBuilder text = new StringBuilder("\"");
    for (char unit : value.toString().toCharArray()) {
      text.append(unit < ' ' || unit == '"' || unit == '\\' ? String.format("\\u%04x", (int) unit) : String.valueOf(unit));
    }
    return text.append('"').toString();
  }
}
