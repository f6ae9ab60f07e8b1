// The benchmark's input: a suite shaped like one generated from the Wasm spec tests, and the launcher to beat.
import { buildApk, junit5, JUNIT_5, type ApkRecipe, type Files } from '../../scripts/support/toolchain.js';

export const TESTS_PER_CLASS = 280;

function testClass(name: string): string {
  const tests = Array.from(
    { length: TESTS_PER_CLASS },
    (_, index) => `
  @Test @Order(${index}) public void test${index}() {
    assertEquals(${index + 7}L, machine.call("add", ${index}L, 7L)[0]);
  }`,
  );
  return `package spec;
import static org.junit.jupiter.api.Assertions.assertEquals;
import org.junit.jupiter.api.*;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public class ${name} {
  private final Machine machine = new Machine();
${tests.join('')}
}`;
}

/** Reflection on a large stack, with no reporting. It knows the tests by their annotation, as a launcher must. */
function baseline(classes: string[]): string {
  return `package spec;
import java.lang.reflect.Method;
import java.util.*;
import org.junit.jupiter.api.*;

public class Main {
  static final Class<?>[] CLASSES = { ${classes.map((name) => `${name}.class`).join(', ')} };

  public static void main(String[] arguments) throws Exception {
    Thread thread = new Thread(null, () -> {
      try {
        int count = 0;
        for (Class<?> type : CLASSES) {
          Object instance = type.getConstructor().newInstance();
          TreeMap<Integer, Method> tests = new TreeMap<>();
          for (Method method : type.getDeclaredMethods()) {
            if (method.isAnnotationPresent(Test.class)) tests.put(Integer.parseInt(method.getName().substring(4)), method);
          }
          for (Method test : tests.values()) {
            test.invoke(instance);
            count++;
          }
        }
        System.out.println(count);
      } catch (ReflectiveOperationException e) {
        e.printStackTrace();
        System.exit(1);
      }
    }, "tests", 8 << 20);
    thread.start();
    thread.join();
  }
}`;
}

export function specClassNames(classCount: number): string[] {
  return Array.from({ length: classCount }, (_, index) => `SpecV1Part${index}Test`);
}

export function specSuiteSources(classCount: number): Files {
  const classes = specClassNames(classCount);
  return {
    ...Object.fromEntries(classes.map((name) => [`spec/${name}.java`, testClass(name)])),
    'spec/Main.java': baseline(classes),
    'spec/Machine.java': `package spec;
public class Machine {
  public long[] call(String function, long a, long b) { return new long[] { function.equals("add") ? a + b : 0 }; }
}`,
    'spec/SpecV1.java': `package spec;
@org.junit.platform.suite.api.Suite
@org.junit.platform.suite.api.SelectClasses({ ${classes.map((name) => `${name}.class`).join(', ')} })
public class SpecV1 {}`,
  };
}

export function specSuite(classCount: number): ApkRecipe {
  return { sources: specSuiteSources(classCount), libraries: junit5(JUNIT_5, 'suite', 'console') };
}

export function specSuiteApk(classCount: number): Promise<string> {
  return buildApk(specSuite(classCount));
}
