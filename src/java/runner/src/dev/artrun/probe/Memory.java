package dev.artrun.probe;

import java.lang.reflect.Field;

/** Reads any address. It goes through reflection, since no SDK declares sun.misc.Unsafe. */
final class Memory {
  private Memory() {}

  static long read(long address, int size) throws ReflectiveOperationException {
    Class<?> type = Class.forName("sun.misc.Unsafe");
    Field instance = type.getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    Object value = type.getMethod(size == 8 ? "getLong" : "getInt", long.class).invoke(instance.get(null), address);
    return size == 8 ? (Long) value : (Integer) value & 0xffffffffL;
  }
}
