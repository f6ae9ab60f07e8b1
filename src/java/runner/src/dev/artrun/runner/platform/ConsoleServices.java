package dev.artrun.runner.platform;

import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.reporting.FileEntry;
import org.junit.platform.engine.reporting.ReportEntry;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/**
 * The services that ConsoleLauncher loads. Only the first launcher after an offer gets working ones, not a launcher
 * that a test starts. A service cannot be a Proxy, so each spells out every method: d8 may have removed the defaults.
 */
public final class ConsoleServices {
  private static SharedPlan offeredListener;
  private static PlanDivider offeredFilter;

  private ConsoleServices() {}

  static void offer(SharedPlan listener, PlanDivider filter) {
    offeredListener = listener;
    offeredFilter = filter;
  }

  public static final class Filter implements PostDiscoveryFilter {
    private final PlanDivider filter = offeredFilter;

    public Filter() {
      offeredFilter = null;
    }

    @Override
    public FilterResult apply(TestDescriptor node) {
      return filter == null ? FilterResult.includedIf(true) : (FilterResult) filter.onCall("apply", new Object[] {node});
    }
  }

  public static final class Listener implements TestExecutionListener {
    private final SharedPlan listener = offeredListener;

    public Listener() {
      offeredListener = null;
    }

    private void forward(String method, Object... arguments) {
      if (listener != null) listener.onCall(method, arguments);
    }

    @Override
    public void executionStarted(TestIdentifier node) {
      forward("executionStarted", node);
    }

    @Override
    public void executionFinished(TestIdentifier node, TestExecutionResult result) {
      forward("executionFinished", node, result);
    }

    @Override
    public void executionSkipped(TestIdentifier node, String reason) {
      forward("executionSkipped", node, reason);
    }

    @Override
    public void testPlanExecutionStarted(TestPlan plan) {
      forward("testPlanExecutionStarted", plan);
    }

    @Override
    public void testPlanExecutionFinished(TestPlan plan) {
      forward("testPlanExecutionFinished", plan);
    }

    @Override
    public void dynamicTestRegistered(TestIdentifier node) {
      forward("dynamicTestRegistered", node);
    }

    @Override
    public void reportingEntryPublished(TestIdentifier node, ReportEntry entry) {}

    @Override
    public void fileEntryPublished(TestIdentifier node, FileEntry file) {}
  }
}
