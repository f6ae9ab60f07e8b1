package dev.artrun.runner.platform;

import dev.artrun.runner.Events;
import dev.artrun.runner.Job;
import dev.artrun.runner.Selection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestPlan;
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
    PlatformListener listener = new PlatformListener(events, new PlatformNames(job.text("name")), new Selection(job));
    PlatformFilter filter = listener.filter();
    LauncherDiscoveryRequestBuilder request = request(job, selectorsOf(job)).filters(filter.as(PostDiscoveryFilter.class));
    // After ours, which has to see the whole tree.
    if (job.has("tags")) request.filters(TagFilter.includeTags(job.text("tags")));
    if (listener.cases().isAnyKnown()) {
      // Single cases need a second request, by unique id.
      TestPlan plan = session.getLauncher().discover(request.build());
      List<String> ids = listener.cases().narrow(filter.kept());
      if (ids == null) {
        session.getLauncher().execute(plan, listener.as(TestExecutionListener.class));
        return;
      }
      List<DiscoverySelector> selectors = new ArrayList<>();
      for (String id : ids) selectors.add(DiscoverySelectors.selectUniqueId(id));
      request = request(job, selectors);
    }
    session.getLauncher().execute(request.build(), listener.as(TestExecutionListener.class));
  }

  private static List<DiscoverySelector> selectorsOf(Job job) {
    List<DiscoverySelector> selectors = new ArrayList<>();
    String[] pairs = job.list("selectors");
    for (int index = 0; index < pairs.length; index += 2) selectors.add(selectorOf(pairs[index], pairs[index + 1]));
    if (pairs.length == 0) for (String root : job.list("roots")) selectors.add(DiscoverySelectors.selectClass(root));
    return selectors;
  }

  private static DiscoverySelector selectorOf(String kind, String value) {
    if (kind.equals("resource")) return DiscoverySelectors.selectClasspathResource(value);
    if (kind.equals("package")) return DiscoverySelectors.selectPackage(value);
    if (kind.equals("directory")) return DiscoverySelectors.selectDirectory(value);
    if (kind.equals("file")) return DiscoverySelectors.selectFile(value);
    if (kind.equals("uri")) return DiscoverySelectors.selectUri(value);
    if (kind.equals("uid")) return DiscoverySelectors.selectUniqueId(value);
    throw new IllegalArgumentException("nothing can be selected by " + kind + " on Android: " + value);
  }

  private static LauncherDiscoveryRequestBuilder request(Job job, List<DiscoverySelector> selectors) {
    List<String> idle = new ArrayList<>(Arrays.asList(job.list("idleEngines")));
    idle.addAll(Arrays.asList("junit-vintage", "junit-platform-suite"));
    return LauncherDiscoveryRequestBuilder.request()
        .selectors(selectors)
        .filters(EngineFilter.excludeEngines(idle))
        .configurationParameters(job.map("configuration"));
  }
}
