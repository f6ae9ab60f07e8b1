package dev.artrun.runner;

import dev.artrun.runner.platform.ConsoleRunner;
import dev.artrun.runner.platform.PlanRunner;
import dev.artrun.runner.platform.PlatformRunner;
import dev.artrun.runner.platform.SharedPlan;
import dev.artrun.runner.platform.TreeRunner;
import java.io.File;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.ServiceConfigurationError;

/** Hands each job to its runner. A runner's classes load only when a job needs them, as the APK may lack its JUnit. */
final class Dispatcher {
  private final Events events;
  private final File folder;
  /** The jobs of a batch that are no part of its plan. */
  private final ArrayDeque<Job> others = new ArrayDeque<>();
  private PlanRunner platform;
  private SharedPlan plan;
  private Throwable unownedFailure;

  Dispatcher(Events events, File folder) {
    this.events = events;
    this.folder = folder;
  }

  /** Those that the host has marked make one test plan. */
  void run(List<Job> batch) {
    List<Job> members = new ArrayList<>();
    for (Job job : batch) {
      Selection.noteClassesWithUnits(job);
      if (job.has("sharesPlan") && isSound(job)) members.add(job);
      else others.add(job);
    }
    while (!members.isEmpty()) members = runPlan(members);
    runOthersBefore(Integer.MAX_VALUE);
  }

  private void runOthersBefore(int number) {
    while (!others.isEmpty() && others.peek().number < number) {
      if (plan != null) plan.leaveCurrent();
      try {
        runAlone(others.poll());
      } catch (Throwable error) {
        events.abort(error); // The launcher would only log what its listener throws.
      }
    }
  }

  private void runAlone(Job job) {
    events.turnTo(job);
    try {
      if (!job.has("tentative") || mayHaveTests(job)) runTestsOf(job);
    } catch (Exception | LinkageError | ServiceConfigurationError error) {
      events.classProblem(job.text("name"), Outcome.failed(error));
    }
    events.jobFinished();
  }

  private void runTestsOf(Job job) throws Exception {
    if (job.has("classes")) TreeRunner.run(job, events);
    else if (job.text("runner").equals("spec")) new SpecRunner(job, events).run();
    else if (!job.has("onPlatform")) JUnit4Runner.run(job, events);
    else {
      loadRoots(job);
      SuiteHooks.surround(job, events, () -> {
        SharedPlan own = new SharedPlan(Collections.singletonList(job), events, number -> {});
        own.keepJobsOpen();
        platformFor(job).run(own);
        own.close(null);
        return null;
      });
    }
  }

  /** Returns the jobs that are left. */
  private List<Job> runPlan(List<Job> jobs) {
    // A lone job takes the blame for whatever happens while JUnit looks for its tests.
    if (jobs.size() == 1) {
      runOthersBefore(jobs.get(0).number);
      events.turnTo(jobs.get(0));
    }
    plan = new SharedPlan(jobs, events, this::runOthersBefore);
    Throwable error = null;
    try {
      platformFor(jobs.get(0)).run(plan);
    } catch (Exception | LinkageError | ServiceConfigurationError thrown) {
      if (jobs.size() > 1 && platform != null && !plan.hasStarted()) return withoutSpoilers(jobs);
      error = thrown;
    }
    List<Job> left = plan.close(error);
    if (unownedFailure == null) unownedFailure = plan.unownedFailure();
    plan = null;
    return left;
  }

  /** One class can spoil the search for all. Such a class runs alone, and fails there. */
  private List<Job> withoutSpoilers(List<Job> jobs) {
    plan = null;
    List<Job> sound = new ArrayList<>();
    for (Job job : jobs) {
      if (platform.canDiscover(job, events)) sound.add(job);
      else runAlone(job);
    }
    if (sound.size() == jobs.size()) events.retire(); // The host tries smaller plans.
    return sound;
  }

  /** One that is not tells why when it runs alone. */
  private static boolean isSound(Job job) {
    try {
      loadRoots(job);
      return !job.has("tentative") || mayHaveTests(job);
    } catch (ClassNotFoundException | LinkageError unloadable) {
      return false;
    }
  }

  /** JUnit would only log a class that does not load, or fail without naming it. */
  private static void loadRoots(Job job) throws ClassNotFoundException {
    for (String root : job.list("roots")) TestClasses.load(root).getDeclaredMethods();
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

  void close() throws Exception {
    if (platform != null) platform.close();
    if (unownedFailure != null) events.abort(unownedFailure);
  }

  private PlanRunner platformFor(Job job) {
    if (platform == null) platform = job.text("runner").equals("console") ? new ConsoleRunner(events, folder) : new PlatformRunner();
    return platform;
  }
}
