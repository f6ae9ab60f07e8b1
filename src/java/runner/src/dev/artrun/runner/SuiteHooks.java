package dev.artrun.runner;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.concurrent.Callable;

/** Surrounds a job with its suite's @BeforeSuite and @AfterSuite methods, as the suite engine would. */
final class SuiteHooks {
  private SuiteHooks() {}

  static void surround(Job job, Events events, Callable<?> members) throws Exception {
    if (!job.has("beforeSuite") && !job.has("afterSuite")) {
      members.call();
      return;
    }
    Method[] before = new DeclaredMethods().find(job.list("beforeSuite"));
    Method[] after = new DeclaredMethods().find(job.list("afterSuite"));
    int scope = events.started(TestName.ofClass(job.text("name")), null);
    Throwable first = null;
    for (int index = 0; index < before.length && first == null; index++) first = call(before[index], null);
    if (first == null) members.call();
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
