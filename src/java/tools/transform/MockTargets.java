import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Finds the classes that tests may mock in a way that no subclass can serve.
 *
 * <p>The request's rows are the jars, a pattern for the classes to leave alone, the classes that use a mocking library,
 * and Android's own jar, if there is one. The reply's are the lists of `Targets` in mock-hooks.ts.
 */
public final class MockTargets implements UnaryOperator<List<List<byte[]>>>, Opcodes {
  private static final Pattern MOCKS_STATICS = Pattern.compile("(?i)mockk?Static|staticMockk");
  private static final Pattern MOCKS_CONSTRUCTORS = Pattern.compile("(?i)mockk?Construct|constructorMockk");
  /** What may be called between a class literal and the call that mocks it. */
  private static final Pattern PREPARES_MOCK = Pattern.compile("^(kotlin/|io/mockk/|org/mockito/Mock(ito|Settings)$)");

  private final List<ZipFile> jars = new ArrayList<>();
  private final List<ZipFile> platform = new ArrayList<>();
  private final Map<String, ClassNode> unchangeable = new HashMap<>();
  private final InheritedMethods inherited = new InheritedMethods(this::loadAny, name -> load(name) != null);
  private final Map<String, ClassNode> classes = new HashMap<>();
  private final Set<String> methods = new TreeSet<>();
  private final Set<String> constructors = new TreeSet<>();
  private final Set<String> deviceStatics = new TreeSet<>();
  private final Set<String> reached = new HashSet<>();
  private Pattern leftAlone;
  private boolean mocksStatics;

  @Override
  public List<List<byte[]>> apply(List<List<byte[]>> request) {
    leftAlone = Pattern.compile(Rewrite.text(request.get(1).get(0)));
    try {
      try {
        for (String path : Rewrite.texts(request.get(0))) jars.add(new ZipFile(path));
        for (String path : Rewrite.texts(request.get(3))) platform.add(new ZipFile(path));
        search(Rewrite.texts(request.get(2)));
      } finally {
        for (ZipFile jar : jars) jar.close();
        for (ZipFile jar : platform) jar.close();
      }
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
    return Stream.of(methods, constructors, deviceStatics, inherited.covered, inherited.calls, inherited.opened)
        .map(Rewrite::row).collect(Collectors.toList());
  }

  private void search(List<String> users) {
    Set<String> mentioned = new HashSet<>();
    for (String user : users) {
      ClassNode type = load(user);
      if (type == null) continue;
      for (MethodNode method : type.methods) readMockCalls(method);
      inherited.readTest(type);
      type.accept(new ClassRemapper(new ClassNode(), new Remapper() {
        @Override
        public String map(String name) {
          mentioned.add(name);
          return name;
        }
      }));
    }
    boolean usesMockK = mentioned.stream().anyMatch(name -> name.startsWith("io/mockk/"));
    mentioned.removeAll(new HashSet<>(users));
    for (String name : mentioned) {
      ClassNode type = load(name);
      if (type != null && mocksStatics && hasMethod(type, ACC_STATIC)) hookLineage(name, methods);
      reach(name);
    }
    for (String name : inherited.covered) {
      // MockK can record private calls, which no subclass sees.
      if (load(name) != null && usesMockK && hasMethod(load(name), ACC_PRIVATE)) hookLineage(name, methods);
      reach(name);
    }
    if (!deviceStatics.isEmpty() || !inherited.calls.isEmpty()) inherited.calls.add(MockHooks.REFLECTION);
  }

  private void readMockCalls(MethodNode method) {
    List<String> literals = new ArrayList<>();
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof LdcInsnNode && ((LdcInsnNode) instruction).cst instanceof Type) {
        literals.add(((Type) ((LdcInsnNode) instruction).cst).getInternalName());
      }
      if (!(instruction instanceof MethodInsnNode)) continue;
      MethodInsnNode call = (MethodInsnNode) instruction;
      if (MOCKS_STATICS.matcher(call.name).find()) {
        mocksStatics = true;
        for (String name : literals) if (load(name) == null && !leftAlone.matcher(name).find()) deviceStatics.add(name);
      } else if (MOCKS_CONSTRUCTORS.matcher(call.name).find()) {
        for (String name : literals) {
          hookLineage(name, constructors);
          hookLineage(name, methods);
        }
      } else if (PREPARES_MOCK.matcher(call.owner).find()) {
        continue;
      }
      literals.clear();
    }
  }

  /** Deep stubs and relaxed mocks make mocks of what a mock's methods return. */
  private void reach(String start) {
    Deque<String> waiting = new ArrayDeque<>(Collections.singleton(start));
    while (!waiting.isEmpty()) {
      ClassNode type = load(waiting.pop());
      if (type == null || !reached.add(type.name)) continue;
      boolean isLambda = type.outerClass != null || (type.access & ACC_SYNTHETIC) != 0;
      if (!isLambda && ((type.access & ACC_FINAL) != 0 || hasMethod(type, ACC_FINAL))) hookLineage(type.name, methods);
      waiting.addAll(supertypesOf(type));
      for (MethodNode method : type.methods) {
        Type returned = Type.getReturnType(method.desc);
        boolean isStubbed = (method.access & (ACC_STATIC | ACC_PRIVATE)) == 0;
        if (isStubbed && returned.getSort() == Type.OBJECT) waiting.add(returned.getInternalName());
      }
    }
  }

  private void hookLineage(String name, Set<String> hooked) {
    ClassNode type = load(name);
    if (type == null || !hooked.add(name)) return;
    for (String supertype : supertypesOf(type)) hookLineage(supertype, hooked);
  }

  private static List<String> supertypesOf(ClassNode type) {
    List<String> supertypes = new ArrayList<>(type.interfaces);
    if (type.superName != null) supertypes.add(type.superName);
    return supertypes;
  }

  private static boolean hasMethod(ClassNode type, int modifier) {
    return type.methods.stream().anyMatch(method ->
        MockHooks.isMockable(method) && (method.access & (modifier | ACC_PRIVATE)) == modifier);
  }

  /** Null for a class of the device's, or one to leave alone. */
  private ClassNode load(String name) {
    if (!classes.containsKey(name)) classes.put(name, leftAlone.matcher(name).find() ? null : read(name, jars));
    return classes.get(name);
  }

  /** Without an SDK, the JDK's classes stand for the device's. */
  private ClassNode loadAny(String name) {
    if (load(name) != null) return load(name);
    if (unchangeable.containsKey(name)) return unchangeable.get(name);
    ClassNode type = read(name, leftAlone.matcher(name).find() ? jars : platform);
    if (type == null && name.startsWith("java")) type = read(() -> ClassLoader.getSystemResourceAsStream(name + ".class"));
    unchangeable.put(name, type);
    return type;
  }

  private static ClassNode read(String name, List<ZipFile> from) {
    for (ZipFile jar : from) {
      ZipEntry entry = jar.getEntry(name + ".class");
      if (entry != null) return read(() -> jar.getInputStream(entry));
    }
    return null;
  }

  private static ClassNode read(Callable<InputStream> source) {
    try (InputStream content = source.call()) {
      if (content == null) return null;
      ClassNode type = new ClassNode();
      new ClassReader(content).accept(type, ClassReader.SKIP_FRAMES);
      return type;
    } catch (Exception error) {
      throw new IllegalStateException(error);
    }
  }
}
