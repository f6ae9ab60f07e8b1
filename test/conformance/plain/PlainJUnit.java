package plain;

import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;

/**
 * The reference: runs the classes that a file lists with JUnit alone, sharing no code with artrun, and prints a line
 * for each verdict. With {@code --list} after the file, it prints which of the classes have tests.
 */
public abstract class PlainJUnit {
  /** In place of a method's name, for a failure of the class itself. */
  static final String WHOLE_CLASS = "(class)";

  private final PrintStream verdicts = System.out;

  abstract boolean hasTests(Class<?> type);

  abstract void run(Class<?> type) throws Exception;

  final void start(String[] arguments) throws Exception {
    List<String> names = Files.readAllLines(Paths.get(arguments[0]));
    if (arguments.length > 1 && arguments[1].equals("--list")) list(names);
    else runAll(names);
  }

  private void list(List<String> names) throws ClassNotFoundException {
    for (String name : names) {
      Class<?> type = load(name);
      int modifiers = type.getModifiers();
      boolean standsAlone = type.getEnclosingClass() == null || type.isMemberClass() && Modifier.isStatic(modifiers);
      boolean canRun = standsAlone && !Modifier.isAbstract(modifiers) && !Modifier.isPrivate(modifiers);
      if (canRun && hasTests(type)) System.out.println(name);
    }
  }

  private static Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(name, false, PlainJUnit.class.getClassLoader());
  }

  private void runAll(List<String> names) throws InterruptedException {
    PrintStream nowhere = new PrintStream(new OutputStream() {
      @Override
      public void write(int value) {}

      @Override
      public void write(byte[] bytes, int offset, int length) {}
    });
    System.setOut(nowhere);
    System.setErr(nowhere);
    Thread tests = new Thread(null, () -> {
      for (String name : names) runNamed(name);
      verdicts.println("done");
    }, "tests", 8 << 20);
    tests.start();
    tests.join();
    System.exit(0);
  }

  private void runNamed(String name) {
    try {
      run(load(name));
    } catch (Exception | LinkageError error) {
      report("failed", name, WHOLE_CLASS, error);
    }
  }

  final void report(String verdict, String className, String method, Throwable thrown) {
    List<String> causes = new ArrayList<>();
    for (Throwable each = thrown; each != null && causes.size() < 4; each = each.getCause()) {
      String text = String.valueOf(each);
      causes.add(text.substring(0, Math.min(text.length(), 300)).replaceAll("\\s+", " "));
    }
    verdicts.println(String.join("\t", verdict, className, method, String.join(" <- ", causes)));
  }
}
