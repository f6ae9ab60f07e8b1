package dev.artrun.runner.platform;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs plans with the APK's own Platform launcher, in one session. */
public final class PlatformRunner extends PlanRunner {
  private final Launcher launcher;
  private AutoCloseable session;

  public PlatformRunner() {
    Launcher made;
    try {
      LauncherSession opened = LauncherFactory.openSession();
      session = opened;
      made = opened.getLauncher();
    } catch (NoSuchMethodError olderThanPlatform18) {
      made = LauncherFactory.create();
    }
    launcher = made;
  }

  @Override
  public void run(SharedPlan plan) {
    List<String> selectors = new ArrayList<>();
    for (PlanPart part : plan.parts) selectors.addAll(narrowedSelectorsOf(part));
    LauncherDiscoveryRequest request = request(plan.parts, selectors, plan.divider);
    launcher.execute(request, plan.as(TestExecutionListener.class));
  }

  @Override
  public void close() throws Exception {
    if (session != null) session.close();
  }

  /** Single cases have to be selected by unique id, and it takes a discovery of the whole class to know those. */
  private List<String> narrowedSelectorsOf(PlanPart part) {
    if (!part.cases.isAnyKnown()) return selectorsOf(part.job);
    List<PlanPart> alone = Collections.singletonList(part);
    launcher.discover(request(alone, selectorsOf(part.job), new PlanDivider(alone)));
    List<String> ids = part.cases.narrow(part.filter.kept());
    if (ids == null) {
      part.forgetDiscovery();
      return selectorsOf(part.job);
    }
    part.filter.keepAllFromNowOn();
    List<String> selectors = new ArrayList<>();
    for (String id : ids) Collections.addAll(selectors, "uid", id);
    return selectors;
  }

  private static LauncherDiscoveryRequest request(List<PlanPart> parts, List<String> pairs, PlanDivider divider) {
    List<DiscoverySelector> selectors = new ArrayList<>();
    for (int index = 0; index < pairs.size(); index += 2) selectors.add(selectorOf(pairs.get(index), pairs.get(index + 1)));
    return LauncherDiscoveryRequestBuilder.request()
        .selectors(selectors)
        .filters(EngineFilter.excludeEngines(idleEnginesOf(parts)), divider.as(PostDiscoveryFilter.class))
        .configurationParameters(parts.get(0).job.map("configuration"))
        .build();
  }

  private static DiscoverySelector selectorOf(String kind, String value) {
    if (kind.equals("class")) return DiscoverySelectors.selectClass(value);
    if (kind.equals("resource")) return DiscoverySelectors.selectClasspathResource(value);
    if (kind.equals("package")) return DiscoverySelectors.selectPackage(value);
    if (kind.equals("directory")) return DiscoverySelectors.selectDirectory(value);
    if (kind.equals("file")) return DiscoverySelectors.selectFile(value);
    if (kind.equals("uri")) return DiscoverySelectors.selectUri(value);
    if (kind.equals("uid")) return DiscoverySelectors.selectUniqueId(value);
    throw new IllegalArgumentException("nothing can be selected by " + kind + " on Android: " + value);
  }
}
