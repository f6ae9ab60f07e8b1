package dev.artrun.runner.platform;

import dev.artrun.runner.DeclaredMethods;
import dev.artrun.runner.Job;
import dev.artrun.runner.TestClasses;
import dev.artrun.runner.TestName;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** A class of a tree job, with its @Nested classes. src/execute/runner/wire/tree-job.ts says what the lists mean. */
@NeedsApi26
final class PlannedClass {
  final Class<?> type;
  final PlannedClass outer;
  final TestName name;
  final Constructor<?> constructor;
  final boolean instancePerClass;
  /** Null unless it is disabled. */
  final String disabledReason;
  final Method[] beforeAll;
  final Method[] beforeEach;
  final Method[] afterEach;
  final Method[] afterAll;
  final List<Test> tests = new ArrayList<>();
  final List<PlannedClass> nested = new ArrayList<>();

  static final class Test {
    static final int PLAIN = 0;
    static final int PARAMETERIZED = -1;

    Method method;
    TestName name;
    String displayName;
    /** PLAIN, PARAMETERIZED, or how often it is repeated. */
    int cases;
    String repetitionName;
    /** Empty unless it is disabled. */
    String disabledReason;
  }

  static PlannedClass rootOf(Job job) throws ReflectiveOperationException {
    return new PlannedClass(job, Arrays.asList(job.list("classes")), TestClasses.load(job.text("name")), null);
  }

  private PlannedClass(Job job, List<String> classes, Class<?> type, PlannedClass outer)
      throws ReflectiveOperationException {
    this.type = type;
    this.outer = outer;
    TestName.Parts parts = new TestName.Parts(type.getName(), null, "", "");
    name = new TestName("[" + type.getName() + "]", outer == null ? null : outer.name, parts, TestName.CONTAINER, null);
    constructor = outer == null ? type.getDeclaredConstructor() : type.getDeclaredConstructor(outer.type);
    constructor.setAccessible(true);
    String own = classes.indexOf(type.getName()) + ".";
    instancePerClass = job.has(own + "instancePerClass");
    disabledReason = job.text(own + "disabledReason");
    DeclaredMethods methods = new DeclaredMethods();
    beforeAll = methods.find(job.list(own + "beforeAll"));
    beforeEach = methods.find(job.list(own + "beforeEach"));
    afterEach = methods.find(job.list(own + "afterEach"));
    afterAll = methods.find(job.list(own + "afterAll"));
    readTests(job.list(own + "tests"), job.list(own + "details"));
    // JUnit takes them in the order that reflection gives.
    for (Class<?> member : classes.size() > 1 ? type.getDeclaredClasses() : new Class<?>[0]) {
      if (classes.contains(member.getName())) nested.add(new PlannedClass(job, classes, member, this));
    }
  }

  private void readTests(String[] references, String[] details) throws ReflectiveOperationException {
    Map<String, Map<String, Method>> byOwner = new HashMap<>();
    for (int index = 0, at = 0; index < references.length; index += 2) {
      String owner = references[index];
      if (!byOwner.containsKey(owner)) byOwner.put(owner, byNameAndArity(DeclaredMethods.load(owner)));
      String methodName = references[index + 1];
      Test test = new Test();
      test.method = byOwner.get(owner).get(methodName + "/" + details[at++]);
      if (test.method == null) throw new NoSuchMethodException(methodName);
      test.method.setAccessible(true);
      test.cases = Integer.parseInt(details[at++]);
      test.displayName = details[at++];
      test.repetitionName = details[at++];
      test.disabledReason = details[at++];
      StringJoiner types = new StringJoiner(",");
      for (Class<?> parameter : test.method.getParameterTypes()) types.add(parameter.getTypeName());
      TestName.Parts parts = new TestName.Parts(type.getName(), methodName, types.toString(), "");
      int kinds = test.cases == Test.PLAIN ? TestName.TEST : TestName.CONTAINER;
      test.name = new TestName(parts.toString(), name, parts, kinds, test.displayName.isEmpty() ? null : test.displayName);
      tests.add(test);
    }
  }

  private static Map<String, Method> byNameAndArity(Class<?> owner) {
    Map<String, Method> methods = new HashMap<>();
    for (Method method : owner.getDeclaredMethods()) {
      if (!method.isSynthetic()) methods.put(method.getName() + "/" + method.getParameterCount(), method);
    }
    return methods;
  }

  /** Its own and then those of its nested classes, as they run. */
  List<Test> allTests() {
    List<Test> all = new ArrayList<>(tests);
    for (PlannedClass inner : nested) all.addAll(inner.allTests());
    return all;
  }
}
