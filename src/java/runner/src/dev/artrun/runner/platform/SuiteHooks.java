package dev.artrun.runner.platform;

import dev.artrun.runner.DeclaredMethods;
import dev.artrun.runner.Events;
import dev.artrun.runner.Job;
import dev.artrun.runner.Outcome;
import dev.artrun.runner.TestClasses;
import dev.artrun.runner.TestName;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** Surrounds a job with its suite's @BeforeSuite and @AfterSuite methods, as the suite engine would. */
abstract class SuiteHooks {
  abstract void runMembers() throws ReflectiveOperationException;

  final void run(Job job, Events events) throws ReflectiveOperationException {
    // JUnit would only log a class that does not load, or fail without naming it.
    for (String root : job.list("roots")) TestClasses.load(root).getDeclaredMethods();
    if (!job.has("beforeSuite") && !job.has("afterSuite")) {
      runMembers();
      return;
    }
    Method[] before = new DeclaredMethods().find(job.list("beforeSuite"));
    Method[] after = new DeclaredMethods().find(job.list("afterSuite"));
    int scope = events.started(TestName.ofClass(job.text("name")), null);
    Throwable first = null;
    for (int index = 0; index < before.length && first == null; index++) first = call(before[index], null);
    if (first == null) runMembers();
    for (Method method : after) first = call(method, first);
    events.finished(scope, first == null ? Outcome.PASSED : Outcome.failed(first));
  }

  /** Returns the first throwable so far, with any later one suppressed in it. */
  private static Throwable call(Method hook, Throwable first) throws IllegalAccessException {
    try {
      hook.invoke(null);
    } catch (InvocationTargetException error) {
      if (first == null) return error.getCause();
      if (first != error.getCause()) first.addSuppressed(error.getCause());
    }
    return first;
  }
}
