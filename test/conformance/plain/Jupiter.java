package plain;

import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import java.util.HashSet;
import java.util.Set;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** The reference for JUnit 5. */
public final class Jupiter extends PlainJUnit implements TestExecutionListener {
  private final Launcher launcher = LauncherFactory.create();
  private final Set<TestIdentifier> started = new HashSet<>();
  private Class<?> root;
  private TestPlan plan;

  public static void main(String[] arguments) throws Exception {
    new Jupiter().start(arguments);
  }

  @Override
  boolean hasTests(Class<?> type) {
    return launcher.discover(requestFor(type)).containsTests();
  }

  @Override
  void run(Class<?> type) {
    root = type;
    started.clear();
    launcher.execute(requestFor(type), this);
  }

  private static LauncherDiscoveryRequest requestFor(Class<?> type) {
    return LauncherDiscoveryRequestBuilder.request().selectors(selectClass(type)).build();
  }

  @Override
  public void testPlanExecutionStarted(TestPlan plan) {
    this.plan = plan;
  }

  @Override
  public void executionStarted(TestIdentifier node) {
    started.add(node);
  }

  @Override
  public void executionSkipped(TestIdentifier node, String reason) {
    skipLeavesOf(node);
  }

  @Override
  public void executionFinished(TestIdentifier node, TestExecutionResult result) {
    switch (result.getStatus()) {
      case SUCCESSFUL:
        if (node.isTest()) report("passed", node, null);
        break;
      case FAILED:
        report("failed", node, result.getThrowable().orElse(null));
        break;
      case ABORTED:
        skipLeavesOf(node);
    }
  }

  private void skipLeavesOf(TestIdentifier node) {
    if (plan.getChildren(node).isEmpty()) report("skipped", node, null);
    for (TestIdentifier child : plan.getChildren(node)) if (!started.contains(child)) skipLeavesOf(child);
  }

  private void report(String verdict, TestIdentifier node, Throwable thrown) {
    TestSource source = node.getSource().orElse(null);
    if (source instanceof MethodSource) {
      report(verdict, ((MethodSource) source).getClassName(), ((MethodSource) source).getMethodName(), thrown);
    } else {
      String className = source instanceof ClassSource ? ((ClassSource) source).getClassName() : root.getName();
      report(verdict, className, WHOLE_CLASS, thrown);
    }
  }
}
