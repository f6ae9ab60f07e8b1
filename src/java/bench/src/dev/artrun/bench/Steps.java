package dev.artrun.bench;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.results.format.ResultFormatFactory;
import org.openjdk.jmh.results.format.ResultFormatType;
import org.openjdk.jmh.runner.ActionPlan;
import org.openjdk.jmh.runner.ArtrunAccess;
import org.openjdk.jmh.runner.Defaults;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.format.OutputFormat;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ProfilerConfig;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Version;

/** The steps that src/bench/harness.ts asks for. Each has a VM of its own. */
final class Steps {
  private final Store store;
  private final JmhOptions options;
  private final VerboseMode verbosity;
  private final OutputFormat out;

  Steps(File folder, String[] jmhArguments) throws Refusal, IOException {
    store = new Store(folder);
    options = JmhOptions.parse(jmhArguments);
    verbosity = options.verbosity().orElse(Defaults.VERBOSITY);
    out = OutputFormatFactory.createFormatInstance(new PrintStream(System.out, true, "UTF-8"), verbosity);
  }

  Json run(String step, int number, int fork) throws Throwable {
    if (step.equals("plan")) return plan();
    ActionPlan plan = store.plan(number);
    BenchmarkParams params = ArtrunAccess.measuredIn(plan);
    switch (step) {
      case "fork":
        store.saveResult(number, fork, ArtrunAccess.runHere(options, out, plan));
        return new Json();
      case "sum":
        return sum(number, params);
      case "jvm":
        return resultOf(params, ArtrunAccess.runForks(options, out, plan));
      default:
        throw new IllegalArgumentException(step);
    }
  }

  private Json plan() throws Throwable {
    try {
      if (answersQuestion()) return new Json().put("isAnswered", true).put("cases", Collections.emptyList());
      if (JmhOptions.IS_ART) for (ProfilerConfig profiler : options.getProfilers()) Profilers.check(profiler);
      Settings settings = new Settings(options, JmhOptions.IS_ART ? Collections.<String>emptyList() : Jvm.arguments());
      return new Json()
          .put("cases", new Planner(options, out, settings).plan(store))
          .put("includes", options.getIncludes())
          .put("excludes", options.getExcludes())
          .put("modes", options.getBenchModes().stream().map(Mode::shortLabel).collect(Collectors.toList()))
          .put("stopsAtFailure", options.stopsAtFailure())
          .put("isSilent", verbosity == VerboseMode.SILENT)
          .put("logFile", options.getOutput().orElse(null))
          .put("resultFile", options.getResult().orElse(null))
          .put("resultFormat", options.getResultFormat().hasValue() ? options.getResultFormat().get().name() : null);
    } catch (PatternSyntaxException wrong) {
      throw new Refusal(wrong.getPattern() + " is no regular expression", "for any text write .* and not *");
    } catch (NoSuchMethodError | NoSuchMethodException | NoSuchFieldError unlike) {
      throw new Refusal(
          "artrun cannot drive JMH " + Version.getPlainVersion() + ": " + unlike, "use a JMH from 1.21 to 1.37");
    }
  }

  /** Such as -l, after which JMH runs nothing. */
  private boolean answersQuestion() throws IOException {
    if (options.shouldHelp()) options.showHelp();
    else if (options.shouldList()) new Runner(options, out).list();
    else if (options.shouldListWithParams()) new Runner(options, out).listWithParams(options);
    else if (options.shouldListProfilers()) out.println("Supported profilers: " + Profilers.USABLE);
    else if (options.shouldListResultFormats()) out.println("Available formats: json");
    else return false;
    return true;
  }

  private Json sum(int number, BenchmarkParams params) throws IOException, ClassNotFoundException {
    List<BenchmarkResult> forks = new ArrayList<>();
    for (int fork = 1; fork <= params.getForks(); fork++) forks.add(store.takeResult(number, fork));
    Json result = resultOf(params, forks);
    out.endBenchmark(new RunResult(params, forks).getAggregatedResult());
    return result;
  }

  private static Json resultOf(BenchmarkParams params, Collection<BenchmarkResult> forks) throws IOException {
    int iterations = 0;
    for (BenchmarkResult fork : forks) iterations += fork.getIterationResults().size();
    int due = params.getForks() * params.getMeasurement().getCount();
    if (iterations == 0 || iterations != due) {
      throw new IllegalStateException("the forks measured " + iterations + " of " + due + " iterations");
    }
    ByteArrayOutputStream json = new ByteArrayOutputStream();
    ResultFormatFactory.getInstance(ResultFormatType.JSON, new PrintStream(json, true, "UTF-8"))
        .writeOut(Collections.singleton(new RunResult(params, forks)));
    return new Json().put("result", json.toString("UTF-8"));
  }

  /** Apart, since ART cannot verify it. */
  private static final class Jvm {
    static List<String> arguments() {
      return ManagementFactory.getRuntimeMXBean().getInputArguments();
    }
  }
}
