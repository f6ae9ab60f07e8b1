import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.commons.Method;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Does ahead of time what a mocking library's agent does on a JVM: it makes methods ask dev.artrun.shims.Hooks whether
 * they are mocked. No member changes, and no modifier but that of a class which InheritedMethods opens.
 */
final class MockHooks implements Opcodes {
  /** Among the hooked calls, since it may stand for any of the others. */
  static final String REFLECTION = "java/lang/reflect/Method.invoke(Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;";

  private static final Type HOOKS = Type.getObjectType("dev/artrun/shims/Hooks");
  private static final Type OBJECT = Type.getType(Object.class);
  private static final Method IS_MOCK = Method.getMethod("boolean isMock(Object)");
  private static final Method IS_STATIC_MOCK = Method.getMethod("boolean isStaticMock(Class)");
  private static final Method CALL = Method.getMethod("Object call(Class, String, String, Object, Object[])");
  private static final Method REFLECTED = Method.getMethod("Object[] reflected(java.lang.reflect.Method, Object, Object[])");
  private static final Method SKIPS = Method.getMethod("boolean skipsConstructor(Class, String, Object[])");
  private static final Method SKIPPED = Method.getMethod("void skippedConstructor(Object)");
  private static final Method CONSTRUCTED = Method.getMethod("void constructed(Class, Object, Object[])");

  private final Set<String> methodsOf = new HashSet<>();
  private final Set<String> constructorsOf = new HashSet<>();
  /** Classes of the device's own, which cannot be changed, so that the calls of their static methods are. */
  private final Set<String> callsOf = new HashSet<>();

  /** Their final methods likewise, as `owner.name(descriptor)`. */
  private final Set<String> finalCalls = new HashSet<>();
  private final Set<String> opened = new HashSet<>();

  void add(String kind, String name) {
    if (kind.equals("hook-methods")) methodsOf.add(name);
    else if (kind.equals("hook-constructors")) constructorsOf.add(name);
    else if (kind.equals("hook-statics")) callsOf.add(name);
    else (kind.equals("hook-calls") ? finalCalls : opened).add(name);
  }

  /** The class, and the one that its hooked calls go through, if it has any. */
  List<ClassNode> applyTo(ClassNode type) {
    ClassNode bridge = new ClassNode();
    bridge.visit(V1_8, ACC_FINAL | ACC_SYNTHETIC, type.name + "-ArtrunCalls", null, OBJECT.getInternalName(), null);
    Type owner = Type.getObjectType(type.name);
    for (MethodNode method : type.methods) {
      bridgeCalls(method, bridge);
      if (method.name.equals("<init>")) {
        if (constructorsOf.contains(type.name)) hookConstructor(owner, method);
      } else if (methodsOf.contains(type.name) && isMockable(method)) {
        hookMethod(owner, method);
      }
    }
    if (opened.contains(type.name)) type.access &= ~ACC_FINAL;
    type.innerClasses.forEach(inner -> inner.access &= opened.contains(inner.name) ? ~ACC_FINAL : ~0);
    // Class literals came with Java 5.
    if ((type.version & 0xffff) < V1_5) type.version = V1_5;
    List<ClassNode> classes = new ArrayList<>();
    classes.add(type);
    if (!bridge.methods.isEmpty()) classes.add(bridge);
    return classes;
  }

  static boolean isMockable(MethodNode method) {
    boolean isHidden = (method.access & (ACC_SYNTHETIC | ACC_ABSTRACT | ACC_NATIVE)) != 0;
    return !isHidden && !method.name.startsWith("<") && !method.name.equals("finalize") && !method.name.contains("$lambda");
  }

  private static void hookMethod(Type owner, MethodNode method) {
    boolean isStatic = (method.access & ACC_STATIC) != 0;
    MethodNode prologue = new MethodNode();
    GeneratorAdapter code = prologueOf(method, prologue);
    Label proceeds = new Label();
    Label body = new Label();
    if (isStatic) code.push(owner);
    else code.loadThis();
    code.invokeStatic(HOOKS, isStatic ? IS_STATIC_MOCK : IS_MOCK);
    code.ifZCmp(GeneratorAdapter.EQ, body);
    code.push(owner);
    code.push(method.name);
    code.push(method.desc);
    if (isStatic) code.visitInsn(ACONST_NULL);
    else code.loadThis();
    code.loadArgArray();
    code.invokeStatic(HOOKS, CALL);
    code.dup();
    code.getStatic(HOOKS, "PROCEED", OBJECT);
    code.ifCmp(OBJECT, GeneratorAdapter.EQ, proceeds);
    code.unbox(Type.getReturnType(method.desc));
    code.returnValue();
    code.mark(proceeds);
    prologue.visitFrame(F_SAME1, 0, null, 1, new Object[] {OBJECT.getInternalName()});
    code.pop();
    startBody(method, prologue, body);
  }

  /** Mockito skips a constructor's body, and MockK takes the object once the body has run. */
  private static void hookConstructor(Type owner, MethodNode method) {
    MethodInsnNode delegation = delegationOf(method);
    if (delegation == null) return;
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      if (instruction.getOpcode() != RETURN) continue;
      MethodNode epilogue = new MethodNode();
      GeneratorAdapter code = new GeneratorAdapter(epilogue, method.access, method.name, method.desc);
      code.push(owner);
      code.loadThis();
      code.loadArgArray();
      code.invokeStatic(HOOKS, CONSTRUCTED);
      method.instructions.insertBefore(instruction, epilogue.instructions);
    }
    MethodNode prologue = new MethodNode();
    GeneratorAdapter code = prologueOf(method, prologue);
    Label body = new Label();
    code.push(owner);
    code.push(method.desc);
    code.loadArgArray();
    code.invokeStatic(HOOKS, SKIPS);
    code.ifZCmp(GeneratorAdapter.EQ, body);
    code.loadThis();
    for (Type parameter : Type.getArgumentTypes(delegation.desc)) code.visitInsn(zeroOf(parameter));
    delegation.accept(prologue);
    code.loadThis();
    code.invokeStatic(HOOKS, SKIPPED);
    code.returnValue();
    startBody(method, prologue, body);
  }

  /** The call of `super(…)` or `this(…)`: the first of a constructor that no `new` is waiting for. */
  private static MethodInsnNode delegationOf(MethodNode constructor) {
    int waiting = 0;
    for (AbstractInsnNode instruction : constructor.instructions) {
      if (instruction.getOpcode() == NEW) waiting++;
      boolean constructs = instruction.getOpcode() == INVOKESPECIAL && ((MethodInsnNode) instruction).name.equals("<init>");
      if (constructs && waiting-- == 0) return (MethodInsnNode) instruction;
    }
    return null;
  }

  private static int zeroOf(Type type) {
    switch (type.getSort()) {
      case Type.LONG: return LCONST_0;
      case Type.FLOAT: return FCONST_0;
      case Type.DOUBLE: return DCONST_0;
      case Type.ARRAY: case Type.OBJECT: return ACONST_NULL;
      default: return ICONST_0;
    }
  }

  private static GeneratorAdapter prologueOf(MethodNode method, MethodNode prologue) {
    GeneratorAdapter code = new GeneratorAdapter(prologue, method.access, method.name, method.desc);
    for (AbstractInsnNode instruction : method.instructions) {
      if (!(instruction instanceof LineNumberNode)) continue;
      code.visitLineNumber(((LineNumberNode) instruction).line, code.mark());
      break;
    }
    return code;
  }

  private static void startBody(MethodNode method, MethodNode prologue, Label body) {
    prologue.visitLabel(body);
    prologue.visitFrame(F_SAME, 0, null, 0, null);
    // The body may begin with a frame of its own, and two cannot share an instruction.
    prologue.visitInsn(NOP);
    method.instructions.insert(prologue.instructions);
  }

  private void bridgeCalls(MethodNode caller, ClassNode bridge) {
    for (AbstractInsnNode instruction : caller.instructions.toArray()) {
      if (instruction.getOpcode() == INVOKESTATIC || instruction.getOpcode() == INVOKEVIRTUAL) {
        MethodInsnNode call = (MethodInsnNode) instruction;
        if (finalCalls.contains(REFLECTION) && REFLECTION.equals(call.owner + "." + call.name + call.desc)) {
          caller.instructions.insertBefore(call, swapOfOperands().instructions);
          continue;
        }
        int tag = call.getOpcode() == INVOKESTATIC ? H_INVOKESTATIC : H_INVOKEVIRTUAL;
        Handle bridged = bridged(new Handle(tag, call.owner, call.name, call.desc, call.itf), bridge);
        if (bridged == null) continue;
        call.setOpcode(INVOKESTATIC);
        call.owner = bridged.getOwner();
        call.name = bridged.getName();
        call.desc = bridged.getDesc();
        call.itf = false;
      } else if (instruction instanceof InvokeDynamicInsnNode) {
        Object[] arguments = ((InvokeDynamicInsnNode) instruction).bsmArgs;
        for (int i = 0; i < arguments.length; i++) {
          Handle bridged = arguments[i] instanceof Handle ? bridged((Handle) arguments[i], bridge) : null;
          if (bridged != null) arguments[i] = bridged;
        }
      }
    }
  }

  /** Reflection checks its caller's access, so that call stays where it is, and only its three operands change. */
  private static MethodNode swapOfOperands() {
    MethodNode swap = new MethodNode();
    GeneratorAdapter code = new GeneratorAdapter(swap, ACC_STATIC, "swap", "()V");
    code.invokeStatic(HOOKS, REFLECTED);
    Type[] operands = REFLECTED.getArgumentTypes();
    for (int i = 0; i < operands.length; i++) {
      code.dup();
      code.push(i);
      code.arrayLoad(OBJECT);
      code.checkCast(operands[i]);
      code.swap();
    }
    code.pop();
    return swap;
  }

  /** Adds a hooked method that calls the target. Null if the target needs none. */
  private Handle bridged(Handle target, ClassNode bridge) {
    boolean isStatic = target.getTag() == H_INVOKESTATIC && callsOf.contains(target.getOwner());
    boolean isFinal = target.getTag() == H_INVOKEVIRTUAL
        && finalCalls.contains(target.getOwner() + "." + target.getName() + target.getDesc());
    if (!isStatic && !isFinal) return null;
    // An instance method has its locals where a static one with the receiver first has them.
    MethodNode method = new MethodNode(isStatic ? ACC_STATIC : 0, target.getName(), target.getDesc(), null, null);
    GeneratorAdapter code = new GeneratorAdapter(method, method.access, method.name, method.desc);
    if (isFinal) code.loadThis();
    code.loadArgs();
    code.visitMethodInsn(isStatic ? INVOKESTATIC : INVOKEVIRTUAL, target.getOwner(), method.name, method.desc, target.isInterface());
    code.returnValue();
    hookMethod(Type.getObjectType(target.getOwner()), method);
    method.access = ACC_STATIC;
    if (isFinal) method.desc = "(L" + target.getOwner() + ";" + method.desc.substring(1);
    method.name += "-" + bridge.methods.size();
    bridge.methods.add(method);
    return new Handle(H_INVOKESTATIC, bridge.name, method.name, method.desc, false);
  }
}
