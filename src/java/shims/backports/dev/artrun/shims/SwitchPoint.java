package dev.artrun.shims;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** java.lang.invoke.SwitchPoint, which no Android version has, as a flag that each call reads. */
public class SwitchPoint {
  private volatile boolean isInvalid;

  public boolean hasBeenInvalidated() {
    return isInvalid;
  }

  public MethodHandle guardWithTest(MethodHandle target, MethodHandle fallback) {
    try {
      MethodHandle test = MethodHandles.publicLookup().findVirtual(SwitchPoint.class, "hasBeenInvalidated", MethodType.methodType(boolean.class));
      return MethodHandles.guardWithTest(test.bindTo(this), fallback, target);
    } catch (ReflectiveOperationException error) {
      throw new IllegalStateException(error);
    }
  }

  public static void invalidateAll(SwitchPoint[] switchPoints) {
    for (SwitchPoint switchPoint : switchPoints) switchPoint.isInvalid = true;
  }
}
