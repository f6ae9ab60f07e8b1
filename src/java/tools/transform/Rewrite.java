import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Applies rules to class files, inside the tool server. src/build/shims/rules.ts describes the rules.
 *
 * <p>The request has a row for each rule, and a row `class, bytes` for each class. The reply's first row has the labels
 * of the rules that changed something, and each further row a class's path and bytes.
 */
public final class Rewrite implements UnaryOperator<List<List<byte[]>>> {
  @Override
  public List<List<byte[]>> apply(List<List<byte[]>> request) {
    Set<String> applied = new TreeSet<>();
    Redirects redirects = new Redirects(applied);
    Names names = new Names();
    MockHooks hooks = new MockHooks();
    boolean desugarsRecords = false;
    List<byte[]> classFiles = new ArrayList<>();
    List<UnaryOperator<ClassNode>> companions = new ArrayList<>();
    for (List<byte[]> row : request) {
      String kind = text(row.get(0));
      if (kind.equals("class")) classFiles.add(row.get(1));
      else if (kind.equals("escape")) names.escape(text(row.get(1)).charAt(0), text(row.get(2)));
      else if (kind.equals("keep-type-annotations")) companions.add(TypeAnnotations::keeperOf);
      else if (kind.equals("replace-groovy-sites")) companions.add(GroovySites::replaceIn);
      else if (kind.equals("desugar-records")) desugarsRecords = true;
      else if (kind.startsWith("hook")) hooks.add(kind, text(row.get(1)));
      else redirects.add(texts(row));
    }
    List<List<byte[]>> reply = new ArrayList<>();
    for (byte[] classFile : classFiles) {
      ClassNode type = names.encoded(redirects.applyTo(read(classFile)));
      if (desugarsRecords && desugarRecord(type)) applied.add("records");
      for (UnaryOperator<ClassNode> companion : companions) reply.add(rowOf(companion.apply(type)));
      for (ClassNode hooked : hooks.applyTo(type)) reply.add(rowOf(hooked));
    }
    reply.add(0, row(applied));
    return reply;
  }

  /** As far as reflection can tell, this is what D8 does. */
  private static boolean desugarRecord(ClassNode type) {
    if (!"java/lang/Record".equals(type.superName)) return false;
    type.superName = "java/lang/Object";
    if (type.signature != null) type.signature = type.signature.replace("Ljava/lang/Record;", "Ljava/lang/Object;");
    type.recordComponents = null;
    type.access &= ~Opcodes.ACC_RECORD;
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode step : method.instructions) {
        MethodInsnNode call = step.getOpcode() == Opcodes.INVOKESPECIAL ? (MethodInsnNode) step : null;
        if (call != null && call.owner.equals("java/lang/Record")) call.owner = type.superName;
      }
    }
    return true;
  }

  static ClassNode read(byte[] classFile) {
    ClassNode type = new ClassNode();
    new ClassReader(classFile).accept(type, 0);
    return type;
  }

  private static List<byte[]> rowOf(ClassNode type) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.accept(writer);
    return Arrays.asList((type.name + ".class").getBytes(StandardCharsets.UTF_8), writer.toByteArray());
  }

  static List<byte[]> row(Iterable<String> cells) {
    List<byte[]> row = new ArrayList<>();
    for (String cell : cells) row.add(cell.getBytes(StandardCharsets.UTF_8));
    return row;
  }

  static String text(byte[] cell) {
    return new String(cell, StandardCharsets.UTF_8);
  }

  static List<String> texts(List<byte[]> row) {
    List<String> texts = new ArrayList<>();
    for (byte[] cell : row) texts.add(text(cell));
    return texts;
  }
}
