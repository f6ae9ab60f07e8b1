package dev.artrun.bench;

import org.openjdk.jmh.profile.ExternalProfiler;
import org.openjdk.jmh.profile.Profiler;
import org.openjdk.jmh.profile.ProfilerException;
import org.openjdk.jmh.profile.ProfilerFactory;
import org.openjdk.jmh.runner.options.ProfilerConfig;

/** Which of JMH's profilers work on ART. */
final class Profilers {
  static final String USABLE = "gc, pauses, or the class name of an InternalProfiler of your own";

  private Profilers() {}

  /** A fork would leave out, without a word, one that it cannot make. */
  static void check(ProfilerConfig config) throws Refusal {
    String name = config.getKlass();
    String reason = "";
    // JMH's others need java.lang.management, HotSpot, or a process that JMH started.
    if (name.equals("pauses") || name.contains(".")) {
      try {
        Profiler profiler = ProfilerFactory.getProfilerOrException(config);
        if (!(profiler instanceof ExternalProfiler)) return;
      } catch (ProfilerException | LinkageError unusable) {
        reason = ": " + unusable.getMessage();
      }
    }
    throw new Refusal("-prof " + name + " cannot run on ART" + reason, "give " + USABLE);
  }
}
