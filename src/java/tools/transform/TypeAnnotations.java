import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.TypeReference;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeAnnotationNode;

/**
 * DEX has no place for an annotation on a type, such as jqwik's in {@code List<@Positive Integer>}. This puts each on a
 * method of a new class, where dev.artrun.shims.AnnotatedTypes looks for it.
 */
final class TypeAnnotations implements Opcodes {
  private TypeAnnotations() {}

  static ClassNode keeperOf(ClassNode type) {
    Map<String, MethodNode> places = new LinkedHashMap<>();
    keep(places, "", type.visibleTypeAnnotations);
    for (MethodNode method : type.methods) {
      StringBuilder signature = new StringBuilder(method.name);
      for (Type parameter : Type.getArgumentTypes(method.desc)) signature.append(' ').append(parameter.getClassName());
      keep(places, signature.toString(), method.visibleTypeAnnotations);
    }
    ClassNode keeper = new ClassNode();
    int access = ACC_INTERFACE | ACC_ABSTRACT | ACC_SYNTHETIC;
    keeper.visit(V1_8, access, type.name + "-ArtrunTypes", null, "java/lang/Object", null);
    keeper.methods.addAll(places.values());
    return keeper;
  }

  private static void keep(Map<String, MethodNode> places, String signature, List<TypeAnnotationNode> annotations) {
    for (TypeAnnotationNode annotation : annotations == null ? Collections.<TypeAnnotationNode>emptyList() : annotations) {
      String target = targetOf(new TypeReference(annotation.typeRef));
      if (target == null) continue;
      // A dot steps into an inner class, which reflection takes together with its outer one.
      String path = annotation.typePath == null ? "" : annotation.typePath.toString().replace(".", "");
      MethodNode keeper = places.computeIfAbsent("at" + Integer.toHexString((signature + " " + target + ":" + path).hashCode()),
          name -> new MethodNode(ACC_PUBLIC | ACC_ABSTRACT, name, "()V", null, null));
      annotation.accept(keeper.visitAnnotation(annotation.desc, true));
    }
  }

  private static String targetOf(TypeReference target) {
    switch (target.getSort()) {
      case TypeReference.METHOD_FORMAL_PARAMETER: return String.valueOf(target.getFormalParameterIndex());
      case TypeReference.METHOD_RETURN: return "result";
      case TypeReference.CLASS_EXTENDS: return "super" + (short) target.getSuperTypeIndex();
      case TypeReference.CLASS_TYPE_PARAMETER_BOUND: case TypeReference.METHOD_TYPE_PARAMETER_BOUND:
        return "bound" + target.getTypeParameterIndex() + "," + target.getTypeParameterBoundIndex();
      default: return null;
    }
  }
}
