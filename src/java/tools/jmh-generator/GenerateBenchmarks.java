import java.io.File;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.generators.core.BenchmarkGenerator;
import org.openjdk.jmh.generators.core.FileSystemDestination;
import org.openjdk.jmh.generators.core.SourceError;
import org.openjdk.jmh.generators.reflection.RFGeneratorSource;

/**
 * Runs JMH's generator over compiled classes, as its Gradle plugin does. JMH's own main gives up at the first class that
 * the host cannot load, though it be no benchmark.
 *
 * <p>The request's rows: the folders for resources and for sources; the classes that use JMH's annotations; and the
 * others, which may inherit benchmarks. The reply's one row holds the errors.
 */
public final class GenerateBenchmarks implements UnaryOperator<List<List<byte[]>>> {
  @Override
  public List<List<byte[]>> apply(List<List<byte[]>> request) {
    // The generator finds the classes of states through it.
    ClassLoader earlier = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(getClass().getClassLoader());
    try {
      List<byte[]> errors = new ArrayList<>();
      for (String error : generate(texts(request.get(0)), texts(request.get(1)), texts(request.get(2)))) {
        errors.add(error.getBytes(StandardCharsets.UTF_8));
      }
      List<List<byte[]>> reply = new ArrayList<>();
      reply.add(errors);
      return reply;
    } finally {
      Thread.currentThread().setContextClassLoader(earlier);
    }
  }

  private List<String> generate(List<String> folders, List<String> annotated, List<String> others) {
    List<String> errors = new ArrayList<>();
    RFGeneratorSource source = new RFGeneratorSource();
    for (String name : annotated) {
      try {
        Class<?> type = load(name);
        type.getDeclaredMethods();
        type.getDeclaredFields();
        source.processClasses(type);
      } catch (ClassNotFoundException | LinkageError unloadable) {
        errors.add(name + " cannot be loaded: " + unloadable);
      }
    }
    for (String name : others) {
      try {
        if (inheritsBenchmark(load(name))) source.processClasses(load(name));
      } catch (ClassNotFoundException | LinkageError unloadable) {
        // A superclass of the user's that has benchmarks is among the annotated, and fails there.
      }
    }
    if (!errors.isEmpty()) return errors;
    FileSystemDestination destination = new FileSystemDestination(new File(folders.get(0)), new File(folders.get(1)));
    BenchmarkGenerator generator = new BenchmarkGenerator();
    generator.generate(source, destination);
    generator.complete(source, destination);
    for (SourceError error : destination.getErrors()) errors.add(error.toString());
    return errors;
  }

  private Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(name, false, getClass().getClassLoader());
  }

  private static boolean inheritsBenchmark(Class<?> type) {
    for (Class<?> parent = type.getSuperclass(); parent != null; parent = parent.getSuperclass()) {
      for (Method method : parent.getDeclaredMethods()) if (method.isAnnotationPresent(Benchmark.class)) return true;
    }
    return false;
  }

  private static List<String> texts(List<byte[]> row) {
    List<String> texts = new ArrayList<>();
    for (byte[] cell : row) texts.add(new String(cell, StandardCharsets.UTF_8));
    return texts;
  }
}
