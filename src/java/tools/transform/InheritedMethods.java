import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Provides for what a mock inherits from a class that cannot get hooks, such as the device's. A final method is hooked
 * where it is called. For the others a final class is opened, so that a subclass can override them.
 */
final class InheritedMethods implements Opcodes {
  private static final Pattern LIBRARY = Pattern.compile("^L?(org/mockito|io/mockk)/");
  private static final Pattern YIELDS_MOCK = Pattern.compile("(?i)mock|spy|^verify$");
  private static final String OBJECT = "java/lang/Object";

  /** The classes that have been provided for. */
  final Set<String> covered = new TreeSet<>();
  /** As `owner.name(descriptor)`. */
  final Set<String> calls = new TreeSet<>();
  final Set<String> opened = new TreeSet<>();
  private final Function<String, ClassNode> anyClass;
  private final Predicate<String> takesHooks;

  InheritedMethods(Function<String, ClassNode> anyClass, Predicate<String> takesHooks) {
    this.anyClass = anyClass;
    this.takesHooks = takesHooks;
  }

  /** Hooks in callers cost every library that has one, so only what the test hands to its mocking library counts. */
  void readTest(ClassNode test) {
    for (FieldNode field : test.fields) coverIfMarked(Type.getType(field.desc), field.visibleAnnotations);
    for (MethodNode method : test.methods) {
      List<AnnotationNode>[] marks = method.visibleParameterAnnotations;
      for (int i = 0; marks != null && i < marks.length; i++) coverIfMarked(Type.getArgumentTypes(method.desc)[i], marks[i]);
      readCode(method);
    }
  }

  private void coverIfMarked(Type type, List<AnnotationNode> marks) {
    if (marks != null && marks.stream().anyMatch(mark -> LIBRARY.matcher(mark.desc).find())) cover(type.getInternalName());
  }

  private void readCode(MethodNode method) {
    List<String> atHand = new ArrayList<>();
    boolean holdsMock = false;
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof LdcInsnNode && ((LdcInsnNode) instruction).cst instanceof Type) {
        atHand.add(((Type) ((LdcInsnNode) instruction).cst).getInternalName());
      } else if (instruction.getOpcode() == NEW) {
        atHand.add(((TypeInsnNode) instruction).desc);
      } else if (instruction.getOpcode() == GETSTATIC && takesHooks.test(((FieldInsnNode) instruction).owner)) {
        atHand.add(Type.getType(((FieldInsnNode) instruction).desc).getInternalName());
      } else if (instruction.getOpcode() == CHECKCAST && holdsMock) {
        cover(((TypeInsnNode) instruction).desc);
      } else if (instruction instanceof MethodInsnNode) {
        MethodInsnNode call = (MethodInsnNode) instruction;
        boolean isOfLibrary = LIBRARY.matcher(call.owner).find();
        holdsMock = isOfLibrary && YIELDS_MOCK.matcher(call.name).find();
        if (holdsMock) atHand.forEach(this::cover);
        boolean prepares = isOfLibrary || call.name.equals("<init>") || call.owner.matches("kotlin/.*|java/util/Arrays");
        if (!prepares || call.name.matches("then.*|any|isA")) atHand.clear();
      }
    }
  }

  private void cover(String name) {
    ClassNode type = covered.contains(name) ? null : anyClass.apply(name);
    if (type == null || (type.access & ACC_INTERFACE) != 0) return;
    boolean isFinal = (type.access & ACC_FINAL) != 0;
    if (isFinal && !takesHooks.test(name)) return;
    List<String> owners = new ArrayList<>();
    Set<String> declared = new HashSet<>();
    boolean inheritsOpen = false;
    List<ClassNode> lineage = new ArrayList<>();
    for (ClassNode each = type; !each.name.equals(OBJECT); each = anyClass.apply(each.superName)) {
      // One of Android's, where there is no SDK.
      if (anyClass.apply(each.superName) == null) return;
      lineage.add(each);
    }
    for (ClassNode each : lineage) {
      // Calls on any enum are in every library, and hardly ever meet a mock.
      if (!each.name.equals("java/lang/Enum")) owners.add(each.name);
      for (MethodNode method : each.methods) {
        if (!isInherited(method) || !declared.add(method.name + method.desc) || takesHooks.test(each.name)) continue;
        if ((method.access & ACC_FINAL) == 0) inheritsOpen = true;
        else for (String owner : owners) calls.add(owner + "." + method.name + method.desc);
      }
    }
    inheritsOpen |= lineage.stream().anyMatch(this::inheritsDefault);
    if (isFinal && inheritsOpen && (type.access & (ACC_ENUM | ACC_RECORD)) == 0) opened.add(name);
    covered.add(name);
  }

  private boolean inheritsDefault(ClassNode type) {
    for (String name : type.interfaces) {
      ClassNode face = anyClass.apply(name);
      if (face == null) continue;
      if (!takesHooks.test(name) && face.methods.stream().anyMatch(InheritedMethods::isInherited)) return true;
      if (inheritsDefault(face)) return true;
    }
    return false;
  }

  private static boolean isInherited(MethodNode method) {
    return MockHooks.isMockable(method) && (method.access & (ACC_PUBLIC | ACC_STATIC)) == ACC_PUBLIC;
  }
}
