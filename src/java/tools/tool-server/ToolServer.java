import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;
import java.util.jar.JarFile;

/**
 * Runs javac, d8 and artrun's own transforms on request in one JVM, which ends when its standard input closes.
 *
 * <p>A message is a list of rows, each a list of byte strings; lists and strings start with their length. Requests
 * arrive on standard input. A reply goes to a file, announced by a line on standard output, since the JVM may print
 * there too. Its first row is the outcome and whatever the tool printed.
 */
public final class ToolServer {
  private static final String D8_MAIN = "com.android.tools.r8.D8";
  /** javac recurses over expressions, and generated ones run deep. */
  private static final long STACK_BYTES = 64L << 20;

  private final Map<String, Method> d8ByVersion = new HashMap<>();
  private final Map<String, ClassLoader> loaders = new HashMap<>();
  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  private final PrintStream signals = System.out;

  private ToolServer() {}

  public static void main(String[] arguments) throws IOException {
    ToolServer server = new ToolServer();
    PrintStream capture = new PrintStream(server.printed, true, "UTF-8");
    System.setOut(capture);
    System.setErr(capture);
    ExecutorService worker = Executors.newSingleThreadExecutor(job -> new Thread(null, job, "tool", STACK_BYTES));
    DataInputStream requests = new DataInputStream(new BufferedInputStream(System.in));
    try {
      while (true) {
        List<List<byte[]>> request = read(requests);
        worker.execute(() -> server.answer(request));
      }
    } finally {
      System.exit(0);
    }
  }

  private void answer(List<List<byte[]>> request) {
    List<String> header = texts(request.get(0));
    List<List<byte[]>> reply = new ArrayList<>();
    printed.reset();
    String outcome;
    try {
      if (header.get(0).equals("javac")) {
        outcome = new Compilation(request.get(2), request.get(3)).run(texts(request.get(1)), reply) ? "ok" : "failed";
      } else if (header.get(0).equals("class")) {
        reply.addAll(transformer(header.get(2), header.get(3)).apply(request.subList(1, request.size())));
        outcome = "ok";
      } else {
        Method d8 = d8(header.get(2), header.get(3));
        d8.invoke(null, (Object) texts(request.get(1)).toArray(new String[0]));
        outcome = "ok";
      }
    } catch (Throwable error) {
      error.printStackTrace();
      outcome = "failed";
    }
    reply.add(0, row(outcome));
    reply.get(0).add(printed.toByteArray());
    try {
      write(reply, header.get(1));
    } catch (IOException error) {
      Runtime.getRuntime().halt(1);
    }
    signals.println("artrun-replied");
    signals.flush();
  }

  /** A class that turns a request's rows into a reply's. The jars of its class path never change. */
  @SuppressWarnings("unchecked")
  private UnaryOperator<List<List<byte[]>>> transformer(String classPath, String name)
      throws IOException, ReflectiveOperationException {
    if (!loaders.containsKey(classPath)) {
      List<URL> jars = new ArrayList<>();
      for (String jar : classPath.split(File.pathSeparator)) jars.add(new File(jar).toURI().toURL());
      loaders.put(classPath, new URLClassLoader(jars.toArray(new URL[0])));
    }
    return (UnaryOperator<List<List<byte[]>>>) loaders.get(classPath).loadClass(name).getConstructor().newInstance();
  }

  private Method d8(String jar, String version) throws IOException, ReflectiveOperationException {
    if (!d8ByVersion.containsKey(version)) {
      String mainClass = D8_MAIN;
      try (JarFile file = new JarFile(jar)) {
        if (file.getEntry(D8_MAIN.replace('.', '/') + ".class") == null) {
          mainClass = file.getManifest().getMainAttributes().getValue("Main-Class");
        }
      }
      ClassLoader loader = new URLClassLoader(new URL[] {new File(jar).toURI().toURL()});
      d8ByVersion.put(version, loader.loadClass(mainClass).getMethod("main", String[].class));
    }
    return d8ByVersion.get(version);
  }

  static List<byte[]> row(String... cells) {
    List<byte[]> row = new ArrayList<>();
    for (String cell : cells) row.add(cell.getBytes(StandardCharsets.UTF_8));
    return row;
  }

  static String text(byte[] cell) {
    return new String(cell, StandardCharsets.UTF_8);
  }

  private static List<String> texts(List<byte[]> row) {
    List<String> texts = new ArrayList<>();
    for (byte[] cell : row) texts.add(text(cell));
    return texts;
  }

  private static List<List<byte[]>> read(DataInputStream input) throws IOException {
    List<List<byte[]>> message = new ArrayList<>();
    for (int rows = input.readInt(); rows > 0; rows--) {
      List<byte[]> row = new ArrayList<>();
      for (int cells = input.readInt(); cells > 0; cells--) {
        byte[] cell = new byte[input.readInt()];
        input.readFully(cell);
        row.add(cell);
      }
      message.add(row);
    }
    return message;
  }

  private static void write(List<List<byte[]>> message, String path) throws IOException {
    try (DataOutputStream output = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(path)))) {
      output.writeInt(message.size());
      for (List<byte[]> row : message) {
        output.writeInt(row.size());
        for (byte[] cell : row) {
          output.writeInt(cell.length);
          output.write(cell);
        }
      }
    }
  }
}
