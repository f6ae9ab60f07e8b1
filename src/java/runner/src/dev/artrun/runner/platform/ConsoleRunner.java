package dev.artrun.runner.platform;

import dev.artrun.runner.Events;
import dev.artrun.runner.Job;
import dev.artrun.runner.Selection;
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

/** Runs a job through JUnit's ConsoleLauncher, which takes a listener and a filter only as services. */
public final class ConsoleRunner extends SuiteHooks {
  private final Job job;
  private final Events events;

  private ConsoleRunner(Job job, Events events) {
    this.job = job;
    this.events = events;
  }

  /** {@code folder} is on the class path. */
  public static void run(Job job, Events events, File folder) throws IOException, ReflectiveOperationException {
    register(folder, "org.junit.platform.launcher.TestExecutionListener", ConsoleServices.Listener.class);
    register(folder, "org.junit.platform.launcher.PostDiscoveryFilter", ConsoleServices.Filter.class);
    new ConsoleRunner(job, events).run(job, events);
  }

  private static void register(File folder, String service, Class<?> provider) throws IOException {
    File services = new File(folder, "META-INF/services");
    services.mkdirs();
    try (OutputStream file = new FileOutputStream(new File(services, service))) {
      file.write(provider.getName().getBytes(StandardCharsets.UTF_8));
    }
  }

  @Override
  void runMembers() throws ReflectiveOperationException {
    PlatformListener listener = new PlatformListener(events, new PlatformNames(job.text("name")), new Selection(job));
    ConsoleServices.offer(listener, listener.filter());
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    launch(StandardStreams.printer(events, Events.CONSOLE), new PrintStream(errors));
    if (!listener.hasStarted()) throw new IllegalStateException("ConsoleLauncher ran nothing: " + errors);
    events.output(Events.CONSOLE, errors.toByteArray(), 0, errors.size());
  }

  /** Not through its main, which ends with System.exit. */
  private void launch(PrintStream out, PrintStream errors) throws ReflectiveOperationException {
    Class<?> launcher = Class.forName("org.junit.platform.console.ConsoleLauncher");
    List<String> arguments = arguments();
    for (Method method : launcher.getMethods()) {
      if (!method.getName().equals("run")) continue;
      arguments.add(0, "execute"); // Platform 1.10 brought this method, and subcommands.
      method.invoke(null, new PrintWriter(out, true), new PrintWriter(errors, true), arguments.toArray(new String[0]));
      return;
    }
    Method execute = launcher.getMethod("execute", PrintStream.class, PrintStream.class, String[].class);
    execute.invoke(null, out, errors, arguments.toArray(new String[0]));
  }

  private List<String> arguments() {
    List<String> arguments = new ArrayList<>(Arrays.asList(job.list("consoleArguments")));
    String[] pairs = job.list("selectors");
    for (int index = 0; index < pairs.length; index += 2) arguments.add("--select-" + pairs[index] + "=" + pairs[index + 1]);
    if (pairs.length == 0) for (String root : job.list("roots")) arguments.add("--select-class=" + root);
    if (job.has("tags")) arguments.add("--include-tag=" + job.text("tags"));
    for (String engine : job.list("idleEngines")) arguments.add("--exclude-engine=" + engine);
    for (Map.Entry<String, String> entry : job.map("configuration").entrySet()) {
      arguments.add("--config=" + entry.getKey() + "=" + entry.getValue());
    }
    if (job.text("framework").equals("junit4")) {
      arguments.add("--include-engine=junit-vintage");
    } else {
      arguments.addAll(Arrays.asList("--exclude-engine=junit-vintage", "--exclude-engine=junit-platform-suite"));
    }
    return arguments;
  }
}
