package plain;

import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.Set;
import junit.framework.TestCase;
import org.junit.Ignore;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.RunWith;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** The reference for JUnit 3 and 4. */
public final class JUnit4 extends PlainJUnit {
  private final Set<Method> suiteMethodsRun = new HashSet<>();

  public static void main(String[] arguments) throws Exception {
    new JUnit4().start(arguments);
  }

  @Override
  void run(Class<?> type) {
    if (repeatsSuite(type)) return;
    if (type.isAnnotationPresent(Ignore.class)) {
      skipAll(type);
      return;
    }
    JUnitCore core = new JUnitCore();
    core.addListener(new Listener(type));
    core.run(type);
  }

  /** Classes that inherit one suite() method are one suite, and a test that is reached in several ways counts once. */
  private boolean repeatsSuite(Class<?> type) {
    try {
      return !suiteMethodsRun.add(type.getMethod("suite"));
    } catch (NoSuchMethodException none) {
      return false;
    }
  }

  /** JUnitCore fails any other class that it is given. */
  @Override
  boolean hasTests(Class<?> type) {
    for (Method method : type.getMethods()) {
      if (method.isAnnotationPresent(Test.class) || method.getName().equals("suite")) return true;
      if (TestCase.class.isAssignableFrom(type) && method.getName().startsWith("test")) return true;
    }
    return type.isAnnotationPresent(RunWith.class);
  }

  private void skipAll(Class<?> type) {
    for (Method method : type.getMethods()) {
      if (method.isAnnotationPresent(Test.class)) report("skipped", type.getName(), method.getName(), null);
    }
  }

  private final class Listener extends RunListener {
    private final Class<?> root;
    private String verdict;
    private Throwable thrown;

    Listener(Class<?> root) {
      this.root = root;
    }

    @Override
    public void testStarted(Description test) {
      verdict = "passed";
      thrown = null;
    }

    @Override
    public void testFailure(Failure failure) {
      if (failure.getDescription().getMethodName() == null) {
        report("failed", root.getName(), WHOLE_CLASS, failure.getException());
      } else if (thrown == null) {
        verdict = "failed";
        thrown = failure.getException();
      }
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
      if (failure.getDescription().getMethodName() == null) skipAll(root);
      else if (thrown == null) verdict = "skipped";
    }

    @Override
    public void testIgnored(Description test) {
      report("skipped", test.getClassName(), methodOf(test), null);
    }

    @Override
    public void testFinished(Description test) {
      // JUnit makes up a test for a class that it cannot run.
      boolean isMadeUp = test.getClassName().startsWith("junit.") || methodOf(test).equals("initializationError");
      if (isMadeUp) report(verdict, root.getName(), WHOLE_CLASS, thrown);
      else report(verdict, test.getClassName(), methodOf(test), thrown);
    }

    private String methodOf(Description test) {
      return test.getMethodName().replaceFirst("(?s)\\[.*", "");
    }
  }
}
