import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** Escapes the characters that DEX cannot hold, in the names of classes and members. */
final class Names extends Remapper {
  /** Annotations whose strings name members, which are then looked up by reflection. */
  private static final Pattern NAMES_MEMBERS =
      Pattern.compile("Lkotlin/Metadata;|Lorg/junit/jupiter/.*/(MethodSource|FieldSource|EnabledIf|DisabledIf);"
          + "|Lnet/jqwik/api/(ForAll|From);|Lorg/testng/annotations/Test;");

  private final Map<Character, String> escapes = new HashMap<>();

  void escape(char character, String escape) {
    escapes.put(character, escape);
  }

  ClassNode encoded(ClassNode type) {
    if (escapes.isEmpty()) return type;
    Set<String> members = new HashSet<>();
    for (MethodNode method : type.methods) members.add(method.name);
    for (FieldNode field : type.fields) members.add(field.name);
    encodeStrings(type.visibleAnnotations, members);
    for (MethodNode method : type.methods) {
      encodeStrings(method.visibleAnnotations, members);
      if (method.visibleParameterAnnotations == null) continue;
      for (List<AnnotationNode> annotations : method.visibleParameterAnnotations) encodeStrings(annotations, members);
    }
    ClassNode encoded = new ClassNode();
    type.accept(new ClassRemapper(encoded, this));
    return encoded;
  }

  private void encodeStrings(List<AnnotationNode> annotations, Set<String> members) {
    if (annotations == null) return;
    for (AnnotationNode annotation : annotations) {
      if (annotation.values == null || !NAMES_MEMBERS.matcher(annotation.desc).matches()) continue;
      for (int i = 1; i < annotation.values.size(); i += 2) {
        // TestNG finds a data provider by the name in its annotation, if it has one, and that is not encoded.
        if (annotation.values.get(i - 1).equals("dataProvider")) continue;
        annotation.values.set(i, encodeValue(annotation.values.get(i), members));
      }
    }
  }

  private Object encodeValue(Object value, Set<String> members) {
    if (value instanceof List) {
      return ((List<?>) value).stream().map(item -> encodeValue(item, members)).collect(Collectors.toList());
    }
    if (!(value instanceof String)) return value;
    String text = (String) value;
    if (members.contains(text)) return encode(text);
    // Kotlin's metadata spells a class as a descriptor.
    return text.matches("L[^;<>]+;") ? mapDesc(text) : text;
  }

  private String encode(String name) {
    if (name.equals("<init>") || name.equals("<clinit>")) return name;
    StringBuilder encoded = new StringBuilder();
    for (char character : name.toCharArray()) encoded.append(escapes.getOrDefault(character, String.valueOf(character)));
    return encoded.toString();
  }

  @Override
  public String map(String internalName) {
    return encode(internalName);
  }

  @Override
  public String mapMethodName(String owner, String name, String descriptor) {
    return encode(name);
  }

  @Override
  public String mapInvokeDynamicMethodName(String name, String descriptor) {
    return encode(name);
  }

  @Override
  public String mapAnnotationAttributeName(String descriptor, String name) {
    return name == null ? null : encode(name);
  }

  @Override
  public String mapRecordComponentName(String owner, String name, String descriptor) {
    return encode(name);
  }

  @Override
  public String mapFieldName(String owner, String name, String descriptor) {
    return encode(name);
  }

  @Override
  public String mapInnerClassName(String name, String ownerName, String innerName) {
    return encode(innerName);
  }
}
