package dev.artrun.runner;

import java.lang.reflect.Method;
import junit.framework.Test;
import junit.framework.TestCase;
import junit.framework.TestResult;
import org.junit.Ignore;
import org.junit.internal.runners.ErrorReportingRunner;
import org.junit.internal.runners.JUnit38ClassRunner;
import org.junit.internal.runners.SuiteMethod;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.RunNotifier;
import org.junit.runners.BlockJUnit4ClassRunner;

/** Runs a JUnit 3 or 4 class with the APK's own JUnitCore. */
final class JUnit4Runner {
  private JUnit4Runner() {}

  static void run(Job job, Events events) throws ClassNotFoundException {
    for (String root : job.list("roots")) {
      Class<?> type = TestClasses.load(root);
      int scope = events.started(TestName.ofClass(root), null);
      Outcome outcome = Outcome.PASSED;
      try {
        if (type.isAnnotationPresent(Ignore.class)) outcome = Outcome.skipped(type.getAnnotation(Ignore.class).value());
        else runClass(type, job, events);
      } catch (NoTestsRemainException nothingLeftToResume) {
        // The host settles what it had planned.
      } catch (OutOfMemoryError endsTheVm) {
        throw endsTheVm;
      } catch (Throwable error) {
        outcome = Outcome.failed(error);
      }
      events.finished(scope, outcome);
    }
  }

  private static void runClass(Class<?> type, Job job, Events events) throws Throwable {
    Runner runner = runnerFor(type, job);
    Selection selection = new Selection(job);
    int runs = runner instanceof SuiteMethodRunner ? ((SuiteMethodRunner) runner).suite.countTestCases() : 0;
    JUnit4Tests tests = new JUnit4Tests(type, runner.getDescription(), runs, selection);
    if (runner instanceof SuiteMethodRunner) {
      ((SuiteMethodRunner) runner).tests = tests;
    } else if (!tests.allChosen()) {
      if (!tests.anyChosen() && !selection.isOpen()) return;
      tests.apply(runner);
      if (tests.holdsFatalTest(runner.getDescription())) {
        Outcome notRun = Outcome.behindFailure(runner.getClass().getName() + " cannot leave out the test that ended the VM");
        for (TestName test : tests.takeUnstarted(runner.getDescription())) events.passedOver(test, selection, notRun);
        return;
      }
    }
    JUnitCore core = new JUnitCore();
    JUnit4Listener listener = new JUnit4Listener(tests, selection, events);
    core.addListener(listener);
    try {
      core.run(runner);
    } finally {
      listener.close();
    }
  }

  private static Runner runnerFor(Class<?> type, Job job) throws Throwable {
    if (job.has("plainJUnit4")) {
      try {
        return new BlockJUnit4ClassRunner(type);
      } catch (Exception invalid) {
        return new ErrorReportingRunner(type, invalid);
      }
    }
    if (hasSuiteMethod(type) && !type.isAnnotationPresent(RunWith.class)) {
      return new SuiteMethodRunner(SuiteMethod.testFromSuiteMethod(type));
    }
    return Request.aClass(type).getRunner();
  }

  static boolean hasTests(Class<?> type) {
    for (Method method : type.getMethods()) {
      if (method.isAnnotationPresent(org.junit.Test.class)) return true;
      if (TestCase.class.isAssignableFrom(type) && method.getName().startsWith("test")) return true;
      if (method.getName().equals("suite") && Test.class.isAssignableFrom(method.getReturnType())) return true;
    }
    return type.isAnnotationPresent(RunWith.class);
  }

  private static boolean hasSuiteMethod(Class<?> type) {
    try {
      type.getMethod("suite");
      return true;
    } catch (NoSuchMethodException none) {
      return false;
    }
  }

  /** JUnit's own runner for a suite() method filters only the top level of the suite, and no repetitions. */
  private static final class SuiteMethodRunner extends JUnit38ClassRunner {
    final Test suite;
    JUnit4Tests tests;

    SuiteMethodRunner(Test suite) {
      super(suite);
      this.suite = suite;
    }

    @Override
    public void run(RunNotifier notifier) {
      TestResult result = new TestResult() {
        @Override
        protected void run(TestCase test) {
          if (!tests.passOver(Description.createTestDescription(test.getClass(), test.getName()))) super.run(test);
        }
      };
      result.addListener(createAdaptingListener(notifier));
      suite.run(result);
    }
  }
}
