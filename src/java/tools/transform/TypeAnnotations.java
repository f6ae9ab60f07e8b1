import java.util.LinkedHashMap;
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
    for (MethodNode method : type.methods) {
      if (method.visibleTypeAnnotations == null) continue;
      for (TypeAnnotationNode annotation : method.visibleTypeAnnotations) {
        String place = placeOf(method, annotation);
        if (place == null) continue;
        MethodNode keeper = places.computeIfAbsent("at" + Integer.toHexString(place.hashCode()),
            name -> new MethodNode(ACC_PUBLIC | ACC_ABSTRACT, name, "()V", null, null));
        annotation.accept(keeper.visitAnnotation(annotation.desc, true));
      }
    }
    ClassNode keeper = new ClassNode();
    int access = ACC_INTERFACE | ACC_ABSTRACT | ACC_SYNTHETIC;
    keeper.visit(V1_8, access, type.name + "-ArtrunTypes", null, "java/lang/Object", null);
    keeper.methods.addAll(places.values());
    return keeper;
  }

  private static String placeOf(MethodNode method, TypeAnnotationNode annotation) {
    TypeReference target = new TypeReference(annotation.typeRef);
    boolean isParameter = target.getSort() == TypeReference.METHOD_FORMAL_PARAMETER;
    if (!isParameter && target.getSort() != TypeReference.METHOD_RETURN) return null;
    StringBuilder place = new StringBuilder(method.name);
    for (Type parameter : Type.getArgumentTypes(method.desc)) place.append(' ').append(parameter.getClassName());
    // A dot steps into an inner class, which reflection takes together with its outer one.
    String path = annotation.typePath == null ? "" : annotation.typePath.toString().replace(".", "");
    return place + " " + (isParameter ? target.getFormalParameterIndex() + ":" : "result:") + path;
  }
}
