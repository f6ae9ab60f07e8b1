package dev.artrun.runner.platform;

import dev.artrun.runner.Events;
import dev.artrun.runner.Job;
import dev.artrun.runner.StandardStreams;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Runs plans through JUnit's ConsoleLauncher, which takes a listener and a filter only as services. */
public final class ConsoleRunner extends PlanRunner {
  private final Events events;
  /** It is on the class path. */
  private final File folder;

  public ConsoleRunner(Events events, File folder) {
    this.events = events;
    this.folder = folder;
  }

  private void register(String service, Class<?> provider) throws IOException {
    File services = new File(folder, "META-INF/services");
    services.mkdirs();
    try (OutputStream file = new FileOutputStream(new File(services, service))) {
      file.write(provider.getName().getBytes(StandardCharsets.UTF_8));
    }
  }

  @Override
  public void run(SharedPlan plan) throws IOException, ReflectiveOperationException {
    register("org.junit.platform.launcher.TestExecutionListener", ConsoleServices.Listener.class);
    register("org.junit.platform.launcher.PostDiscoveryFilter", ConsoleServices.Filter.class);
    ConsoleServices.offer(plan, plan.divider);
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    launch(argumentsFor(plan.parts), StandardStreams.printer(events, Events.CONSOLE), new PrintStream(errors));
    if (!plan.hasStarted()) throw new IllegalStateException("ConsoleLauncher ran nothing: " + errors);
    events.output(Events.CONSOLE, errors.toByteArray(), 0, errors.size());
  }

  /** Not through its main, which ends with System.exit. */
  private void launch(List<String> arguments, PrintStream out, PrintStream errors) throws ReflectiveOperationException {
    Class<?> launcher = Class.forName("org.junit.platform.console.ConsoleLauncher");
    for (Method method : launcher.getMethods()) {
      if (!method.getName().equals("run")) continue;
      arguments.add(0, "execute"); // Platform 1.10 brought this method, and subcommands.
      method.invoke(null, new PrintWriter(out, true), new PrintWriter(errors, true), arguments.toArray(new String[0]));
      return;
    }
    Method execute = launcher.getMethod("execute", PrintStream.class, PrintStream.class, String[].class);
    execute.invoke(null, out, errors, arguments.toArray(new String[0]));
  }

  private static List<String> argumentsFor(List<PlanPart> parts) {
    Job job = parts.get(0).job;
    List<String> arguments = new ArrayList<>(Arrays.asList(job.list("consoleArguments")));
    for (PlanPart part : parts) {
      List<String> pairs = selectorsOf(part.job);
      for (int at = 0; at < pairs.size(); at += 2) arguments.add("--select-" + pairs.get(at) + "=" + pairs.get(at + 1));
    }
    for (String engine : idleEnginesOf(parts)) arguments.add("--exclude-engine=" + engine);
    for (Map.Entry<String, String> entry : job.map("configuration").entrySet()) {
      arguments.add("--config=" + entry.getKey() + "=" + entry.getValue());
    }
    return arguments;
  }
}
