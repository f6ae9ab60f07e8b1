package dev.artrun.runner;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;

/** The measures that the host has asked for by properties. One that fails says so in a file, and is dropped. */
final class Measures {
  private static final String PREFIX = "artrun.measure.";

  private enum Moment {
    CLASS_STARTS,
    TEST_STARTS,
    FAILED,
    CHECKPOINT,
    THREAD_ENDS,
    FINISH
  }

  private static File folder;
  private static List<Measure> active;
  private static String currentClass;
  private static List<Throwable> thrown;

  private Measures() {}

  /** Before any of the user's code, which may change the properties. */
  static void setUp() {
    String path = System.getProperty(PREFIX + "folder");
    if (path == null) return;
    folder = new File(path);
    active = new ArrayList<>();
    if (System.getProperty(PREFIX + "hprof") != null) active.add(new HeapDumps(folder));
    if (System.getProperty(PREFIX + "exec") != null) active.add(new CoverageData(folder));
    if (System.getProperty(PREFIX + "trace") != null) active.add(new Profiler(folder));
  }

  static void enter(String className) {
    if (active != null) enterMeasured(className);
  }

  private static synchronized void enterMeasured(String className) {
    if (!className.equals(currentClass)) {
      currentClass = className;
      tell(Moment.CLASS_STARTS);
    }
    tell(Moment.TEST_STARTS);
  }

  static void nextTest() {
    if (active != null) tell(Moment.TEST_STARTS);
  }

  static void failed(List<Throwable> failures) {
    if (active == null) return;
    synchronized (Measures.class) {
      thrown = failures;
      tell(Moment.FAILED);
      thrown = null;
    }
  }

  static void checkpoint() {
    if (active != null) tell(Moment.CHECKPOINT);
  }

  static void threadEnds() {
    if (active != null) tell(Moment.THREAD_ENDS);
  }

  static void finish() {
    if (active != null) tell(Moment.FINISH);
  }

  /** It allocates nothing, since the heap may be full. */
  private static synchronized void tell(Moment moment) {
    for (int index = 0; index < active.size(); index++) {
      Measure measure = active.get(index);
      try {
        if (moment == Moment.CLASS_STARTS) measure.classStarts(currentClass);
        else if (moment == Moment.TEST_STARTS) measure.testStarts();
        else if (moment == Moment.FAILED) measure.failed(thrown);
        else if (moment == Moment.CHECKPOINT) measure.checkpoint();
        else if (moment == Moment.THREAD_ENDS) measure.threadEnds();
        else measure.finish();
      } catch (Exception | LinkageError | VirtualMachineError error) {
        active.remove(index--);
        leaveProblem(measure, error instanceof InvocationTargetException ? error.getCause() : error);
      }
    }
  }

  private static void leaveProblem(Measure measure, Throwable error) {
    try (OutputStream file = new FileOutputStream(File.createTempFile("problem", ".txt", folder))) {
      file.write((measure + " failed: " + error).getBytes("UTF-8"));
    } catch (IOException | OutOfMemoryError noRoom) {
      // The empty file tells the host as much.
    }
  }
}
