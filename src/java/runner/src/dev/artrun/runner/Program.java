package dev.artrun.runner;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;

/**
 * Runs a main method as the java command does, but on a large stack. Arguments: the VM's folder, the stack size in
 * bytes, the class, and the program's own.
 */
public final class Program implements Runnable {
  private final String className;
  private final String[] arguments;
  private boolean failed;

  private Program(String className, String[] arguments) {
    this.className = className;
    this.arguments = arguments;
  }

  public static void main(String[] arguments) throws InterruptedException, IOException {
    String agent = System.getProperty("artrun.agent");
    if (agent != null) DebugAgent.require(agent);
    Thread.currentThread().setName("artrun-launcher");
    Thread.setDefaultUncaughtExceptionHandler(null);
    Region.apply();
    AndroidSetUp.useWholeHeap();
    Measures.setUp();
    Measures.enter(arguments[2]);
    markOrderlyExit(new File(arguments[0], "exited"));
    String[] own = Arrays.copyOfRange(arguments, 3, arguments.length);
    Program program = new Program(arguments[2], own);
    Thread thread = new Thread(null, program, "main", Long.parseLong(arguments[1]));
    thread.start();
    thread.join();
    for (Thread other; (other = anotherUserThread()) != null; ) other.join();
    System.exit(program.failed ? 1 : 0);
  }

  /** The mark lets the host tell System.exit(139) from a SIGSEGV. */
  private static void markOrderlyExit(final File mark) {
    Runtime.getRuntime().addShutdownHook(new Thread() {
      @Override
      public void run() {
        Measures.finish();
        try {
          mark.createNewFile();
        } catch (IOException diskIsFull) {
          // The host then looks for a crash report, and finds none.
        }
      }
    });
  }

  /** The Binder pool of app_process never ends, and is no daemon. */
  private static Thread anotherUserThread() {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      boolean isUsers = !thread.isDaemon() && !thread.getName().regionMatches(true, 0, "binder", 0, 6);
      if (isUsers && thread != Thread.currentThread() && thread.isAlive()) return thread;
    }
    return null;
  }

  @Override
  public void run() {
    try {
      Method main = Class.forName(className).getMethod("main", String[].class);
      main.setAccessible(true);
      main.invoke(null, (Object) arguments);
    } catch (Throwable error) {
      failed = true;
      Throwable thrown = error instanceof InvocationTargetException ? error.getCause() : error;
      Thread thread = Thread.currentThread();
      Thread.UncaughtExceptionHandler handler = thread.getUncaughtExceptionHandler();
      if (handler != thread.getThreadGroup() || Thread.getDefaultUncaughtExceptionHandler() != null) {
        handler.uncaughtException(thread, thrown);
      } else {
        System.err.print("Exception in thread \"" + thread.getName() + "\" " + Traces.of(thrown));
      }
    }
    Measures.threadEnds();
  }
}
