package dev.artrun.runner;

/** Keeps a Java string whole on its way to the host. */
final class Texts {
  private Texts() {}

  /**
   * Spells out each lone surrogate, which UTF-8 would turn into a question mark. A text that comes back in a job's
   * list needs the same for NUL, which separates the items.
   */
  static String spelt(String text, boolean isForList) {
    if (text == null) return null;
    StringBuilder spelt = null;
    int copied = 0;
    for (int index = 0; index < text.length(); index++) {
      char unit = text.charAt(index);
      if (!Character.isSurrogate(unit) && (unit != 0 || !isForList)) continue;
      if (index + 1 < text.length() && Character.isSurrogatePair(unit, text.charAt(index + 1))) {
        index++;
        continue;
      }
      if (spelt == null) spelt = new StringBuilder();
      spelt.append(text, copied, index).append("\\u").append(Integer.toHexString(0x10000 | unit), 1, 5);
      copied = index + 1;
    }
    return spelt == null ? text : spelt.append(text, copied, text.length()).toString();
  }
}
