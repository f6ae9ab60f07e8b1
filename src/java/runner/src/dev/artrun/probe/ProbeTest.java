package dev.artrun.probe;

import org.junit.Test;

/** Plain enough for artrun's own runner, so the probe needs no JUnit. */
public final class ProbeTest {
  @Test
  public void passes() {}

  @Test
  public void logsAndFails() throws ReflectiveOperationException {
    System.class.getMethod("logW", String.class).invoke(null, "logged by the probe");
    throw new AssertionError("failed on purpose");
  }

  @Test
  public void crashes() throws ReflectiveOperationException {
    Memory.read(0, 4);
  }
}
