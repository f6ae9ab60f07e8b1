package dev.artrun.runner;

import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Names JUnit 4's tests by method and position, alike under JUnitCore and the Vintage engine. Runners call their tests
 * what they like, and several may share a name.
 */
public final class JUnit4Names {
  private final Map<Class<?>, Set<String>> methodsByClass = new HashMap<>();
  private final Set<String> announced = new HashSet<>();
  private final Set<String> repeated = new HashSet<>();
  private final Map<String, Integer> casesNamed = new HashMap<>();

  /** JUnit reports a class that it cannot run as a test with one of these names. */
  public static boolean isClassError(String className, String given) {
    return "initializationError".equals(given) || className.startsWith("junit.framework.TestSuite");
  }

  /** Runners decorate a method's name, as in "adds[1: 2+2]", or name the cases freely under a parent that has it. */
  public String methodOf(Class<?> type, String given, String parentName) {
    Set<String> methods = methodsOf(type);
    if (methods.contains(given)) return given;
    for (int end = 1; end < given.length(); end++) {
      boolean endsName = "[(:{".indexOf(given.charAt(end)) >= 0;
      if (endsName && methods.contains(given.substring(0, end).trim())) return given.substring(0, end).trim();
    }
    return methods.contains(parentName) ? parentName : given;
  }

  /** Every test that is known beforehand is announced before the first is named. */
  public void announce(String className, String method) {
    if (!announced.add(className + "#" + method)) repeated.add(className + "#" + method);
  }

  /** The name of the method's next test. Cases count from 0, as Parameterized's do. */
  public TestName next(String className, String method, String given) {
    String key = className + "#" + method;
    Integer earlier = casesNamed.get(key);
    int index = earlier == null ? 0 : earlier;
    casesNamed.put(key, index + 1);
    boolean isOnlyCase = index == 0 && given.equals(method) && !repeated.contains(key);
    TestName.Parts parts = new TestName.Parts(className, method, "", isOnlyCase ? "" : "[" + index + "]");
    return new TestName(key + "#" + index, null, parts, TestName.TEST, isOnlyCase ? null : given);
  }

  private Set<String> methodsOf(Class<?> type) {
    Set<String> names = methodsByClass.get(type);
    if (names == null) {
      methodsByClass.put(type, names = new HashSet<>());
      for (Method method : type.getMethods()) names.add(method.getName());
    }
    return names;
  }
}
