package dev.artrun.runner;

import dev.artrun.runner.platform.ConsoleRunner;
import dev.artrun.runner.platform.PlatformRunner;
import dev.artrun.runner.platform.TreeRunner;
import java.io.File;
import java.util.ServiceConfigurationError;

/** Hands each job to its runner. A runner's classes load only when a job needs them, as the APK may lack its JUnit. */
final class Dispatcher {
  private final Events events;
  private final File folder;
  private PlatformRunner platform;

  Dispatcher(Events events, File folder) {
    this.events = events;
    this.folder = folder;
  }

  void run(Job job) {
    Measures.enter(job.text("name"));
    events.jobStarted(job);
    Selection.noteClassesWithUnits(job);
    String runner = job.text("runner");
    try {
      if (job.has("tentative") && !mayHaveTests(job)) {
        events.jobFinished();
        return;
      }
      if (job.has("classes")) TreeRunner.run(job, events);
      else if (runner.equals("spec")) new SpecRunner(job, events).run();
      else if (runner.equals("console")) ConsoleRunner.run(job, events, folder);
      else if (job.text("framework").equals("junit4")) JUnit4Runner.run(job, events);
      else platform().run(job, events);
    } catch (Exception | LinkageError | ServiceConfigurationError error) {
      events.classProblem(job.text("name"), Outcome.failed(error));
    }
    Measures.checkpoint();
    events.jobFinished();
  }

  /** A build passes over a class that does not load, and JUnitCore would fail one that has no tests. */
  private static boolean mayHaveTests(Job job) {
    try {
      Class<?> type = TestClasses.load(job.text("name"));
      type.getDeclaredMethods();
      return !job.text("framework").equals("junit4") || JUnit4Runner.hasTests(type);
    } catch (ClassNotFoundException | LinkageError unloadable) {
      return false;
    }
  }

  void close() {
    if (platform != null) platform.close();
  }

  private PlatformRunner platform() {
    if (platform == null) platform = new PlatformRunner();
    return platform;
  }
}
