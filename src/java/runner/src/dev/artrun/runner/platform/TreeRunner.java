package dev.artrun.runner.platform;

import dev.artrun.runner.Calls;
import dev.artrun.runner.Events;
import dev.artrun.runner.Job;
import dev.artrun.runner.Outcome;
import dev.artrun.runner.Selection;
import dev.artrun.runner.TestName;
import dev.artrun.runner.platform.PlannedClass.Test;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** Runs a Jupiter class with nested classes, parameterised or repeated tests, without Jupiter's engine. */
public final class TreeRunner {
  private final Events events;
  private final Selection selection;
  private final Calls calls = new Calls(false);
  private final Set<Test> chosen = new HashSet<>();
  /** Those of the running classes that have one for all their tests. */
  private final Map<PlannedClass, Instance> shared = new HashMap<>();

  /** One run of a test's method. */
  interface Invocation {
    /** Once there is an instance. */
    default void prepare() {}

    void invoke(Object instance);

    /** After the last @AfterEach method, or after whatever failed before the first @BeforeEach. */
    default void close() {}
  }

  private static final class Instance {
    PlannedClass owner;
    Object value;
    Instance outer;
  }

  private TreeRunner(Job job, Events events) {
    this.events = events;
    selection = new Selection(job);
  }

  public static void run(Job job, Events events) throws ReflectiveOperationException {
    PlannedClass root = PlannedClass.rootOf(job);
    TreeRunner runner = new TreeRunner(job, events);
    runner.choose(root.allTests());
    runner.runClass(root);
  }

  private void choose(List<Test> tests) {
    List<TestName> names = new ArrayList<>();
    for (Test test : tests) names.add(test.name);
    boolean[] isChosen = selection.choose(names, new boolean[names.size()]);
    for (int index = 0; index < isChosen.length; index++) if (isChosen[index]) chosen.add(tests.get(index));
  }

  private void runClass(PlannedClass planned) {
    List<Test> tests = planned.allTests();
    tests.retainAll(chosen);
    if (tests.isEmpty()) return;
    int scope = events.started(planned.name, selection);
    Outcome outcome = planned.disabledReason != null ? Outcome.skipped(planned.disabledReason) : null;
    boolean hasRun = outcome == null && runBetweenHooks(planned);
    if (outcome == null) outcome = calls.takeOutcome();
    Outcome ofRest = outcome.isFailure() ? Outcome.behindFailure("its class's set-up failed") : outcome;
    // The host answers for the methods that make cases.
    for (Test test : tests) if (!hasRun && test.cases == Test.PLAIN) events.passedOver(test.name, selection, ofRest);
    finish(scope, outcome);
  }

  /** False if its set-up kept its tests from running. */
  private boolean runBetweenHooks(PlannedClass planned) {
    Object instance = null;
    if (planned.instancePerClass) {
      Instance made = instanceOf(planned);
      if (made == null) return false;
      shared.put(planned, made);
      instance = made.value;
    }
    boolean isSetUp = calls.callUntilFailure(planned.beforeAll, instance);
    if (isSetUp) {
      for (Test test : planned.tests) if (chosen.contains(test)) runTest(planned, test, instance);
      for (PlannedClass inner : planned.nested) runClass(inner);
    }
    calls.callAll(planned.afterAll, instance);
    shared.remove(planned);
    return isSetUp;
  }

  private void runTest(PlannedClass planned, Test test, Object sharedInstance) {
    int number = events.started(test.name, selection);
    Invocation plain = instance -> calls.call(test.method, instance, Calls.NO_ARGUMENTS);
    if (!test.disabledReason.isEmpty()) {
      // Jupiter makes an instance even for a disabled test.
      boolean isMade = test.cases != Test.PLAIN || instanceOf(planned) != null;
      finish(number, isMade ? Outcome.skipped(test.disabledReason) : calls.takeOutcome());
      return;
    }
    if (test.cases == Test.PLAIN) {
      runOnce(planned, plain);
    } else if (test.cases == Test.PARAMETERIZED) {
      new ParameterizedCases(planned.type, test.method, displayNameOf(test), sharedInstance, calls)
          .forEach((index, displayName, invocation) -> runCase(planned, test, index, displayName, invocation));
    } else {
      String pattern = test.repetitionName
          .replace("{displayName}", displayNameOf(test))
          .replace("{totalRepetitions}", String.valueOf(test.cases));
      for (int index = 1; index <= test.cases; index++) {
        runCase(planned, test, index, pattern.replace("{currentRepetition}", String.valueOf(index)), plain);
      }
    }
    finish(number, calls.takeOutcome());
  }

  private void runCase(PlannedClass planned, Test test, int index, String displayName, Invocation invocation) {
    TestName maker = test.name;
    TestName name = new TestName(maker.key + "/" + index, maker, maker.parts().withIndex(index), TestName.TEST, displayName);
    boolean isReplay = !selection.isWanted(maker) && selection.retriesBelow(maker.key).isEmpty();
    if (selection.isBarred(name) || !isReplay && !selection.isWanted(name)) return;
    int number = events.started(name, selection);
    runOnce(planned, invocation);
    finish(number, calls.takeOutcome());
  }

  private void runOnce(PlannedClass planned, Invocation invocation) {
    Instance instance = instanceOf(planned);
    if (instance != null) invocation.prepare();
    if (calls.isClean()) {
      if (setUp(instance)) invocation.invoke(instance.value);
      for (Instance each = instance; each != null; each = each.outer) calls.callAll(each.owner.afterEach, each.value);
    }
    invocation.close();
  }

  private boolean setUp(Instance instance) {
    return (instance.outer == null || setUp(instance.outer))
        && calls.callUntilFailure(instance.owner.beforeEach, instance.value);
  }

  /** Null if a constructor throws. */
  private Instance instanceOf(PlannedClass planned) {
    if (shared.containsKey(planned)) return shared.get(planned);
    Instance instance = new Instance();
    instance.owner = planned;
    if (planned.outer != null && (instance.outer = instanceOf(planned.outer)) == null) return null;
    Object[] arguments = instance.outer == null ? Calls.NO_ARGUMENTS : new Object[] {instance.outer.value};
    instance.value = calls.instantiate(planned.constructor, arguments);
    return instance.value == null ? null : instance;
  }

  private void finish(int number, Outcome outcome) {
    Thread.interrupted(); // As JUnit does, so that one test's interrupt does not reach the next.
    events.finished(number, outcome);
  }

  private static String displayNameOf(Test test) {
    if (!test.displayName.isEmpty()) return test.displayName;
    StringJoiner name = new StringJoiner(", ", test.method.getName() + "(", ")");
    for (Class<?> parameter : test.method.getParameterTypes()) name.add(parameter.getSimpleName());
    return name.toString();
  }
}
