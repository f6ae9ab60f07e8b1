package dev.artrun.runner.platform;

import dev.artrun.runner.Events;
import dev.artrun.runner.Job;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.ServiceConfigurationError;

/** A way to have the Platform run a test plan. The jobs of one plan have the same configuration. */
public abstract class PlanRunner {
  public abstract void run(SharedPlan plan) throws IOException, ReflectiveOperationException;

  /** ConsoleLauncher has no way to stop before the tests but for a filter that throws. */
  public boolean canDiscover(Job job, Events events) {
    SharedPlan trial = new SharedPlan(Collections.singletonList(job), events, number -> {});
    trial.divider.isTrial = true;
    try {
      run(trial);
      return true;
    } catch (Exception | LinkageError | ServiceConfigurationError error) {
      return trial.divider.wasAsked;
    }
  }

  public void close() throws Exception {}

  /** Pairs of kind and value. */
  static List<String> selectorsOf(Job job) {
    List<String> pairs = new ArrayList<>(Arrays.asList(job.list("selectors")));
    if (pairs.isEmpty()) for (String root : job.list("roots")) Collections.addAll(pairs, "class", root);
    return pairs;
  }

  /** Those that no job has a use for. The host has expanded the suites. */
  static List<String> idleEnginesOf(List<PlanPart> parts) {
    List<String> idle = new ArrayList<>(Arrays.asList(parts.get(0).job.list("idleEngines")));
    idle.add(VintageNames.ENGINE);
    idle.add(JupiterCases.ENGINE);
    for (PlanPart part : parts) idle.removeIf(engine -> part.mayUse("[engine:" + engine + "]"));
    idle.add("junit-platform-suite");
    return idle;
  }
}
