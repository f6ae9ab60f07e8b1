package dev.artrun.runner.platform;

import dev.artrun.runner.Events;
import dev.artrun.runner.Job;
import dev.artrun.runner.Selection;
import java.util.ArrayList;
import java.util.List;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs jobs with the APK's own Platform launcher, in one session. */
public final class PlatformRunner {
  private final LauncherSession session = LauncherFactory.openSession();

  public void run(final Job job, final Events events) throws ReflectiveOperationException {
    new SuiteHooks() {
      @Override
      void runMembers() {
        execute(job, events);
      }
    }.run(job, events);
  }

  public void close() {
    session.close();
  }

  private void execute(Job job, Events events) {
    List<DiscoverySelector> classes = new ArrayList<>();
    for (String root : job.list("roots")) classes.add(DiscoverySelectors.selectClass(root));
    PlatformNames names = new PlatformNames(job.text("name"));
    PlatformFilter filter = new PlatformFilter(new Selection(job), names);
    LauncherDiscoveryRequestBuilder request = request(job, classes).filters(filter.as(PostDiscoveryFilter.class));
    if (job.has("cases")) {
      // Selecting a class selects every case of its methods, so single cases need a second request, by unique id.
      session.getLauncher().discover(request.build());
      request = request(job, narrowedToCases(filter.keptIds(), job.list("cases")));
    }
    TestExecutionListener listener = new PlatformListener(events, names).as(TestExecutionListener.class);
    session.getLauncher().execute(request.build(), listener);
  }

  private static LauncherDiscoveryRequestBuilder request(Job job, List<DiscoverySelector> selectors) {
    return LauncherDiscoveryRequestBuilder.request()
        .selectors(selectors)
        .filters(EngineFilter.excludeEngines("junit-vintage", "junit-platform-suite"))
        .configurationParameters(job.map("configuration"));
  }

  private static List<DiscoverySelector> narrowedToCases(List<String> methodIds, String[] caseIds) {
    List<DiscoverySelector> selectors = new ArrayList<>();
    for (String methodId : methodIds) {
      int before = selectors.size();
      String prefix = methodId + "/";
      for (String caseId : caseIds) {
        if (caseId.startsWith(prefix)) selectors.add(DiscoverySelectors.selectUniqueId(caseId));
      }
      if (selectors.size() == before) selectors.add(DiscoverySelectors.selectUniqueId(methodId));
    }
    return selectors;
  }
}
