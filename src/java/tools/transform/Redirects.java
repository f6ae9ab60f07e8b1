import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Points a test library's own references at artrun's classes. */
final class Redirects implements Opcodes {
  private static final class Rule {
    String kind;
    String label;
    /** The classes that it applies to. */
    Pattern scope;
    Pattern from;
    String to;
  }

  private final List<Rule> rules = new ArrayList<>();
  private final Set<String> applied;

  Redirects(Set<String> applied) {
    this.applied = applied;
  }

  void add(List<String> cells) {
    Rule rule = new Rule();
    rule.kind = cells.get(0);
    rule.label = cells.get(1);
    rule.scope = Pattern.compile(cells.get(2));
    rule.from = Pattern.compile(cells.get(3));
    rule.to = cells.get(4);
    rules.add(rule);
  }

  ClassNode applyTo(ClassNode type) {
    List<Rule> own = rules.stream().filter(rule -> rule.scope.matcher(type.name).find()).collect(Collectors.toList());
    if (own.isEmpty()) return type;
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        if (instruction instanceof LdcInsnNode) redirectText((LdcInsnNode) instruction, own);
        if (instruction instanceof MethodInsnNode) redirectCall(method.instructions, (MethodInsnNode) instruction, own);
        if (instruction instanceof InvokeDynamicInsnNode) redirectHandles((InvokeDynamicInsnNode) instruction, own);
      }
    }
    ClassNode redirected = new ClassNode();
    type.accept(new ClassRemapper(redirected, new Remapper() {
      @Override
      public String map(String name) {
        Rule rule = match(own, "type", name);
        return rule == null ? name : rule.from.matcher(name).replaceFirst(rule.to);
      }
    }));
    return redirected;
  }

  private Rule match(List<Rule> candidates, String kind, String subject) {
    for (Rule rule : candidates) {
      if (!rule.kind.equals(kind) || !rule.from.matcher(subject).matches()) continue;
      applied.add(rule.label);
      return rule;
    }
    return null;
  }

  private void redirectText(LdcInsnNode constant, List<Rule> own) {
    Rule rule = constant.cst instanceof String ? match(own, "text", (String) constant.cst) : null;
    if (rule != null) constant.cst = rule.to;
  }

  private void redirectCall(InsnList code, MethodInsnNode call, List<Rule> own) {
    String subject = call.owner + "." + call.name + call.desc;
    Rule rule;
    if (call.getOpcode() != INVOKESPECIAL && (rule = match(own, "call", subject)) != null) {
      String descriptor = staticDescriptor(call.getOpcode() == INVOKESTATIC, call.desc);
      code.set(call, new MethodInsnNode(INVOKESTATIC, rule.to, call.name, descriptor, false));
    } else if ((rule = match(own, "last-argument", subject)) != null) {
      Type[] parameters = Type.getArgumentTypes(call.desc);
      Type last = parameters[parameters.length - 1];
      code.insertBefore(call, new LdcInsnNode(last));
      String descriptor = "(Ljava/lang/Object;Ljava/lang/Class;)Ljava/lang/Object;";
      code.insertBefore(call, new MethodInsnNode(INVOKESTATIC, rule.to, "insteadOf", descriptor, false));
      code.insertBefore(call, new TypeInsnNode(CHECKCAST, last.getInternalName()));
    } else if ((rule = match(own, "default-argument", subject)) != null) {
      String[] constant = rule.from.matcher(subject).replaceFirst(rule.to).split("\\.");
      String descriptor = "L" + constant[0] + ";";
      code.insertBefore(call, new FieldInsnNode(GETSTATIC, constant[0], constant[1], descriptor));
      call.desc = call.desc.replace(")", descriptor + ")");
    }
  }

  /** Method references. */
  private void redirectHandles(InvokeDynamicInsnNode site, List<Rule> own) {
    for (int i = 0; i < site.bsmArgs.length; i++) {
      if (!(site.bsmArgs[i] instanceof Handle)) continue;
      Handle handle = (Handle) site.bsmArgs[i];
      Rule rule = match(own, "call", handle.getOwner() + "." + handle.getName() + handle.getDesc());
      if (rule == null) continue;
      String descriptor = staticDescriptor(handle.getTag() == H_INVOKESTATIC, handle.getDesc());
      site.bsmArgs[i] = new Handle(H_INVOKESTATIC, rule.to, handle.getName(), descriptor, false);
    }
  }

  private static String staticDescriptor(boolean isStatic, String descriptor) {
    return isStatic ? descriptor : "(Ljava/lang/Object;" + descriptor.substring(1);
  }
}
