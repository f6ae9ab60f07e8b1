package dev.artrun.runner;

import java.io.File;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** Moves what JaCoCo's agent has seen into a file, after each class. */
final class CoverageData extends Measure {
  private final File folder;
  private Object agent;
  private Method take;
  private OutputStream file;
  private boolean mayHaveNews;

  CoverageData(File folder) {
    this.folder = folder;
  }

  @Override
  void classStarts(String className) throws Exception {
    checkpoint();
  }

  @Override
  void testStarts() {
    mayHaveNews = true;
  }

  @Override
  void checkpoint() throws Exception {
    if (mayHaveNews) finish();
  }

  @Override
  void finish() throws Exception {
    mayHaveNews = false;
    if (agent == null && !findAgent()) return;
    if (file == null) file = new FileOutputStream(File.createTempFile("coverage", ".exec", folder));
    // With a reset, each part holds only the classes that ran since the last.
    file.write((byte[]) take.invoke(agent, true));
  }

  /** The agent starts with the first instrumented class that runs. */
  private boolean findAgent() throws ReflectiveOperationException {
    take = Class.forName("org.jacoco.agent.rt.IAgent").getMethod("getExecutionData", boolean.class);
    try {
      agent = Class.forName("org.jacoco.agent.rt.RT").getMethod("getAgent").invoke(null);
      return true;
    } catch (InvocationTargetException error) {
      if (error.getCause() instanceof IllegalStateException) return false;
      throw error;
    }
  }

  @Override
  public String toString() {
    return "saving coverage";
  }
}
