package dev.artrun.bench;

import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.ProfilerConfig;
import org.openjdk.jmh.util.Optional;

/** JMH's command line, as a fork has to see it. */
final class JmhOptions extends CommandLineOptions {
  private static final long serialVersionUID = 1L;

  static final boolean IS_ART = "Dalvik".equals(System.getProperty("java.vm.name"));

  private JmhOptions(String[] words) throws CommandLineOptionException {
    super(words);
  }

  static JmhOptions parse(String[] words) throws Refusal {
    try {
      return new JmhOptions(words);
    } catch (CommandLineOptionException wrong) {
      throw new Refusal("JMH refuses its options: " + wrong.getMessage(), "see: artrun bench -- -h");
    }
  }

  /** Otherwise JMH would drop a fork that failed, and give a result from the others. */
  @Override
  public Optional<Boolean> shouldFailOnError() {
    return Optional.of(true);
  }

  /** What -foe says. */
  boolean stopsAtFailure() {
    return super.shouldFailOnError().orElse(false);
  }

  @Override
  public List<ProfilerConfig> getProfilers() {
    List<ProfilerConfig> profilers = new ArrayList<>();
    for (ProfilerConfig given : super.getProfilers()) {
      profilers.add(IS_ART && given.getKlass().equals("gc") ? new ProfilerConfig(ArtGcProfiler.class.getName()) : given);
    }
    return profilers;
  }
}
