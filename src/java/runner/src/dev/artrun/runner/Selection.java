package dev.artrun.runner;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Which of the tests that JUnit finds a job wants. Only here is their order known, on which a replay depends. */
public final class Selection {
  private final Set<String> only;
  private final Set<String> skip;
  private final Set<String> replay;
  private final Set<String> fatal;
  private final Set<String> foreignClasses;
  private final Set<TestName> foreignTests = new HashSet<>();

  public Selection(Job job) {
    only = job.has("only") ? setOf(job, "only") : null;
    skip = setOf(job, "skip");
    replay = setOf(job, "replay");
    fatal = setOf(job, "fatal");
    foreignClasses = setOf(job, "foreignClasses");
  }

  private static Set<String> setOf(Job job, String key) {
    return new HashSet<>(Arrays.asList(job.list(key)));
  }

  /**
   * Notes the class whose suite holds a test. If that is the test's own class, and it runs as another unit, the test
   * is left to that unit. A test that was put elsewhere was built by hand, perhaps with other arguments, and stays.
   */
  public void noteEnclosingClass(TestName test, String className) {
    if (className.equals(test.className) && foreignClasses.contains(className)) foreignTests.add(test);
  }

  /** For each test, given in JUnit's order, whether to run it. */
  public boolean[] choose(List<TestName> tests) {
    boolean[] chosen = new boolean[tests.size()];
    boolean wantedOneFollows = false;
    for (int index = chosen.length - 1; index >= 0; index--) {
      TestName test = tests.get(index);
      boolean isWanted = isWanted(test);
      wantedOneFollows |= isWanted;
      chosen[index] = isWanted || wantedOneFollows && holds(replay, test) && !isFatal(test);
    }
    return chosen;
  }

  boolean isWanted(TestName test) {
    if (foreignTests.contains(test) || holds(skip, test) || isFatal(test)) return false;
    return only == null || holds(only, test);
  }

  /** Whether it crashed or timed out before. */
  boolean isFatal(TestName test) {
    return holds(fatal, test);
  }

  private static boolean holds(Set<String> keys, TestName test) {
    if (keys.isEmpty()) return false;
    String method = test.className + "#" + test.method;
    return keys.contains(method)
        || keys.contains(method + test.indexes)
        || keys.contains(method + "(" + test.parameterTypes + ")");
  }
}
