package dev.artrun.runner;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.lang.reflect.Field;
import java.util.List;

/** Runs the jobs that the host sends, on a large-stack thread. Arguments: the VM's folder, the stack size in bytes. */
public final class Main implements Runnable {
  /** The shell that starts the VM moves the connection here, out of reach of anything that a test prints. */
  private static final int EVENTS_FD = 3;
  private static final int COMMANDS_FD = 4;

  private static final long FLUSH_INTERVAL_MS = 20;
  static final int RUNNER_FAILED = 70;

  private final Events events;
  private final Commands commands;
  private final Dispatcher dispatcher;

  private Main(Events events, Commands commands, File folder) {
    this.events = events;
    this.commands = commands;
    this.dispatcher = new Dispatcher(events, folder);
  }

  public static void main(String[] arguments) {
    try {
      serve(new File(arguments[0]), Long.parseLong(arguments[1]));
    } catch (Throwable error) {
      halt(error);
    }
  }

  private static void serve(File folder, long stackSize) throws Exception {
    String agent = System.getProperty("artrun.agent");
    if (agent != null) DebugAgent.require(agent);
    boolean onArt = "Dalvik".equals(System.getProperty("java.vm.name"));
    Journal journal = new Journal(folder, new FileOutputStream(onArt ? descriptor(EVENTS_FD) : FileDescriptor.out));
    Events events = new Events(journal, folder);
    Commands commands = new Commands(new FileInputStream(onArt ? descriptor(COMMANDS_FD) : FileDescriptor.in), events);
    StandardStreams.capture(events);
    if (onArt) GivenProperties.unlock();
    Region.apply();
    AndroidSetUp.useWholeHeap();
    Reserve.setAside();
    Measures.setUp();
    // The handler of app_process would end the VM for an exception on any thread; a JVM's only prints it.
    Thread.setDefaultUncaughtExceptionHandler(null);
    Runtime.getRuntime().addShutdownHook(new ExitWatcher(events));
    AndroidSetUp.run(events);

    // A plain Thread, as under Maven and Gradle, for tests that reflect on the one that runs them.
    Thread tests = new Thread(null, new Main(events, commands, folder), "artrun-tests", stackSize);
    events.ready();
    commands.startReading(tests);
    events.clock();
    tests.start();
    while (true) {
      try {
        Thread.sleep(FLUSH_INTERVAL_MS);
        events.flush();
      } catch (InterruptedException | OutOfMemoryError ignored) {
        // A test's doing. Its own verdict tells of it.
      }
    }
  }

  @Override
  public void run() {
    try {
      try {
        for (List<Job> batch; (batch = commands.nextBatch()) != null; ) {
          if (batch.get(0).has("verifyFirst")) EarlyVerifier.verify(batch.get(0).list("verifyFirst"));
          dispatcher.run(batch);
        }
        dispatcher.close();
      } catch (Throwable error) {
        events.abort(error); // JUnit lets an OutOfMemoryError end its whole run.
      }
      Measures.finish();
      events.done();
      System.exit(0);
    } catch (Throwable error) {
      halt(error);
    }
  }

  private static FileDescriptor descriptor(int number) throws ReflectiveOperationException {
    FileDescriptor descriptor = new FileDescriptor();
    Field field = FileDescriptor.class.getDeclaredField("descriptor");
    field.setAccessible(true);
    field.setInt(descriptor, number);
    return descriptor;
  }

  private static void halt(Throwable error) {
    try {
      error.printStackTrace();
    } finally {
      Runtime.getRuntime().halt(RUNNER_FAILED);
    }
  }
}
