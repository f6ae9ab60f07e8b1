package dev.artrun.bench;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Does one step of `artrun bench`. Arguments: the file for the answer, the step, the case's number, the fork's number,
 * and JMH's own. Steps hand over to each other through files beside the answer. A VM that leaves no answer has died.
 *
 * <p>This class names none of JMH's, so that it can say when they are missing.
 */
public final class Harness {
  private Harness() {}

  public static void main(String[] arguments) throws IOException {
    File file = new File(arguments[0]);
    file.getParentFile().mkdirs();
    Json answer = answerTo(arguments, file.getParentFile());
    try (OutputStream output = new FileOutputStream(file)) {
      output.write(answer.toString().getBytes(StandardCharsets.UTF_8));
    }
    System.out.flush();
    // A benchmark may have left threads running.
    System.exit(0);
  }

  private static Json answerTo(String[] arguments, File folder) {
    try {
      requireResource("jmh.properties", "JMH is not among the code's libraries",
          "add org.openjdk.jmh:jmh-core to the project, or name the module that has the benchmarks");
      requireResource("META-INF/BenchmarkList", "the code has no JMH benchmarks: META-INF/BenchmarkList is missing",
          "mark methods with @Benchmark; the build of an APK has to run jmh-generator-annprocess, and keep that file");
      Steps steps = new Steps(folder, Arrays.copyOfRange(arguments, 4, arguments.length));
      return steps.run(arguments[1], Integer.parseInt(arguments[2]), Integer.parseInt(arguments[3]));
    } catch (Refusal refusal) {
      return new Json().put("refusal", refusal.getMessage()).put("hint", refusal.hint);
    } catch (Throwable error) {
      // JMH wraps what a benchmark threw, one for each of its threads.
      boolean isWrapper = error.getClass().getName().equals("org.openjdk.jmh.runner.BenchmarkException");
      Throwable thrown = isWrapper && error.getSuppressed().length > 0 ? error.getSuppressed()[0] : error;
      StringWriter trace = new StringWriter();
      thrown.printStackTrace(new PrintWriter(trace));
      Json failure = new Json().put("type", thrown.getClass().getName()).put("trace", trace.toString());
      failure.put("message", thrown.getMessage() == null ? "" : thrown.getMessage());
      failure.put("isAssertion", thrown instanceof AssertionError);
      return new Json().put("failure", failure);
    }
  }

  private static void requireResource(String name, String problem, String hint) throws Refusal {
    if (Harness.class.getClassLoader().getResource(name) == null) throw new Refusal(problem, hint);
  }
}
