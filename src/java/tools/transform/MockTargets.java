import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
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
 * <p>The request's rows are the jars, a pattern for the classes to leave alone, and the classes that use a mocking
 * library. The reply's are the classes whose methods need hooks, those whose constructors do, and the device's classes
 * whose static methods are mocked.
 */
public final class MockTargets implements UnaryOperator<List<List<byte[]>>>, Opcodes {
  private static final Pattern MOCKS_STATICS = Pattern.compile("(?i)mockk?Static|staticMockk");
  private static final Pattern MOCKS_CONSTRUCTORS = Pattern.compile("(?i)mockk?Construct|constructorMockk");
  /** What may be called between a class literal and the call that mocks it. */
  private static final Pattern PREPARES_MOCK = Pattern.compile("^(kotlin/|io/mockk/|org/mockito/Mock(ito|Settings)$)");

  private final List<ZipFile> jars = new ArrayList<>();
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
        search(Rewrite.texts(request.get(2)));
      } finally {
        for (ZipFile jar : jars) jar.close();
      }
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
    return Arrays.asList(Rewrite.row(methods), Rewrite.row(constructors), Rewrite.row(deviceStatics));
  }

  private void search(List<String> users) throws IOException {
    Set<String> mentioned = new HashSet<>();
    for (String user : users) {
      ClassNode type = load(user);
      if (type == null) continue;
      for (MethodNode method : type.methods) readMockCalls(method);
      type.accept(new ClassRemapper(new ClassNode(), new Remapper() {
        @Override
        public String map(String name) {
          mentioned.add(name);
          return name;
        }
      }));
    }
    mentioned.removeAll(new HashSet<>(users));
    for (String name : mentioned) {
      ClassNode type = load(name);
      if (type != null && mocksStatics && hasMethod(type, ACC_STATIC)) hookLineage(name, methods);
      reach(name);
    }
  }

  private void readMockCalls(MethodNode method) throws IOException {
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
  private void reach(String start) throws IOException {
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

  private void hookLineage(String name, Set<String> hooked) throws IOException {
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
    return type.methods.stream().anyMatch(method -> MockHooks.isMockable(method) && (method.access & modifier) != 0);
  }

  /** Null for a class of the device's, or one to leave alone. */
  private ClassNode load(String name) throws IOException {
    if (classes.containsKey(name) || leftAlone.matcher(name).find()) return classes.get(name);
    classes.put(name, null);
    for (ZipFile jar : jars) {
      ZipEntry entry = jar.getEntry(name + ".class");
      if (entry == null) continue;
      try (InputStream content = jar.getInputStream(entry)) {
        ClassNode type = new ClassNode();
        new ClassReader(content).accept(type, ClassReader.SKIP_FRAMES);
        classes.put(name, type);
        return type;
      }
    }
    return null;
  }
}
