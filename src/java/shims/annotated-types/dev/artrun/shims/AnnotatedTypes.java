package dev.artrun.shims;

import java.lang.annotation.Annotation;
import java.lang.reflect.Executable;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.Arrays;

/**
 * Reflection on annotated types, which no Android version has. DEX drops annotations on types, so TypeAnnotations.java
 * keeps those of parameters and results in a class beside their own.
 */
public final class AnnotatedTypes {
  private AnnotatedTypes() {}

  public static AnnotatedType getAnnotatedType(Object subject) {
    Parameter parameter = (Parameter) subject;
    Executable method = parameter.getDeclaringExecutable();
    return of(parameter.getParameterizedType(), method, Arrays.asList(method.getParameters()).indexOf(parameter) + ":");
  }

  public static AnnotatedType getAnnotatedReturnType(Object subject) {
    Executable method = (Executable) subject;
    return of(method instanceof Method ? ((Method) method).getGenericReturnType() : method.getDeclaringClass(), method, "result:");
  }

  public static AnnotatedType getAnnotatedSuperclass(Object type) {
    Type superclass = ((Class<?>) type).getGenericSuperclass();
    return superclass == null ? null : of(superclass, null, "");
  }

  public static AnnotatedType[] getAnnotatedInterfaces(Object type) {
    return allOf(((Class<?>) type).getGenericInterfaces(), null, "");
  }

  /** `path` leads to the type within the method's signature, in the steps of a class file's type path. */
  private static AnnotatedType of(Type type, Executable method, String path) {
    if (type instanceof ParameterizedType) return new Parameterized(type, method, path);
    if (type instanceof WildcardType) return new Wildcard(type, method, path);
    if (type instanceof TypeVariable) return new Variable(type, method, path);
    boolean isArray = type instanceof GenericArrayType || ((Class<?>) type).isArray();
    return isArray ? new OfArray(type, method, path) : new Plain(type, method, path);
  }

  private static AnnotatedType[] allOf(Type[] types, Executable method, String path) {
    return Arrays.stream(types).map(type -> of(type, method, path)).toArray(AnnotatedType[]::new);
  }

  private static class Plain implements AnnotatedType {
    final Type type;
    final Executable method;
    final String path;

    Plain(Type type, Executable method, String path) {
      this.type = type;
      this.method = method;
      this.path = path;
    }

    @Override
    public Type getType() {
      return type;
    }

    @Override
    public Annotation[] getDeclaredAnnotations() {
      if (method == null) return new Annotation[0];
      StringBuilder place = new StringBuilder(method instanceof Method ? method.getName() : "<init>");
      for (Class<?> parameter : method.getParameterTypes()) place.append(' ').append(parameter.getTypeName());
      Class<?> owner = method.getDeclaringClass();
      try {
        Class<?> keeper = Class.forName(owner.getName() + "-ArtrunTypes", false, owner.getClassLoader());
        return keeper.getDeclaredMethod("at" + Integer.toHexString((place + " " + path).hashCode())).getDeclaredAnnotations();
      } catch (ClassNotFoundException | NoSuchMethodException error) {
        return new Annotation[0];
      }
    }

    @Override
    public Annotation[] getAnnotations() {
      return getDeclaredAnnotations();
    }

    @Override
    public <T extends Annotation> T getAnnotation(Class<T> wanted) {
      return Arrays.stream(getAnnotations()).filter(wanted::isInstance).map(wanted::cast).findFirst().orElse(null);
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Plain && type.equals(((Plain) other).type) && Arrays.equals(getAnnotations(), ((Plain) other).getAnnotations());
    }

    @Override
    public int hashCode() {
      return type.hashCode();
    }

    @Override
    public String toString() {
      return type.toString();
    }
  }

  private static final class Parameterized extends Plain implements AnnotatedParameterizedType {
    Parameterized(Type type, Executable method, String path) {
      super(type, method, path);
    }

    @Override
    public AnnotatedType[] getAnnotatedActualTypeArguments() {
      Type[] arguments = ((ParameterizedType) type).getActualTypeArguments();
      AnnotatedType[] annotated = new AnnotatedType[arguments.length];
      Arrays.setAll(annotated, index -> of(arguments[index], method, path + index + ";"));
      return annotated;
    }
  }

  private static final class Wildcard extends Plain implements AnnotatedWildcardType {
    Wildcard(Type type, Executable method, String path) {
      super(type, method, path);
    }

    @Override
    public AnnotatedType[] getAnnotatedLowerBounds() {
      return allOf(((WildcardType) type).getLowerBounds(), method, path + "*");
    }

    @Override
    public AnnotatedType[] getAnnotatedUpperBounds() {
      WildcardType wildcard = (WildcardType) type;
      return allOf(wildcard.getUpperBounds(), wildcard.getLowerBounds().length > 0 ? null : method, path + "*");
    }
  }

  private static final class Variable extends Plain implements AnnotatedTypeVariable {
    Variable(Type type, Executable method, String path) {
      super(type, method, path);
    }

    @Override
    public AnnotatedType[] getAnnotatedBounds() {
      return allOf(((TypeVariable<?>) type).getBounds(), null, "");
    }
  }

  private static final class OfArray extends Plain implements AnnotatedArrayType {
    OfArray(Type type, Executable method, String path) {
      super(type, method, path);
    }

    @Override
    public AnnotatedType getAnnotatedGenericComponentType() {
      Type component = type instanceof Class ? ((Class<?>) type).getComponentType() : ((GenericArrayType) type).getGenericComponentType();
      return of(component, method, path + "[");
    }
  }
}
