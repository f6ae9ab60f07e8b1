import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Turns Groovy's invokedynamic instructions into calls of dev.artrun.shims.GroovyCalls. */
final class GroovySites implements Opcodes {
  private static final Type CALLS = Type.getObjectType("dev/artrun/shims/GroovyCalls");
  private static final Method CALL = Method.getMethod("Object call(Class, String, String, int, Class, Object[])");

  private GroovySites() {}

  /** Returns the new class that the calls go through. */
  static ClassNode replaceIn(ClassNode type) {
    ClassNode bridge = new ClassNode();
    bridge.visit(V1_8, ACC_FINAL | ACC_SYNTHETIC, type.name + "-ArtrunGroovy", null, "java/lang/Object", null);
    for (MethodNode caller : type.methods) {
      for (AbstractInsnNode instruction : caller.instructions.toArray()) {
        if (!(instruction instanceof InvokeDynamicInsnNode)) continue;
        InvokeDynamicInsnNode site = (InvokeDynamicInsnNode) instruction;
        if (!site.bsm.getOwner().endsWith("/IndyInterface") || site.bsmArgs.length != 2) continue;
        MethodNode method = new MethodNode(ACC_STATIC, site.name + bridge.methods.size(), site.desc, null, null);
        GeneratorAdapter code = new GeneratorAdapter(method, ACC_STATIC, method.name, method.desc);
        code.push(Type.getObjectType(type.name));
        code.push(site.name);
        code.push((String) site.bsmArgs[0]);
        code.push((Integer) site.bsmArgs[1]);
        code.push(Type.getReturnType(site.desc));
        code.loadArgArray();
        code.invokeStatic(CALLS, CALL);
        code.unbox(Type.getReturnType(site.desc));
        code.returnValue();
        bridge.methods.add(method);
        caller.instructions.set(site, new MethodInsnNode(INVOKESTATIC, bridge.name, method.name, method.desc, false));
      }
    }
    return bridge;
  }
}
