package dev.artrun.shims;

import java.lang.annotation.Annotation;
import java.lang.reflect.Executable;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.GenericDeclaration;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.function.IntFunction;

/**
 * Reflection on annotated types, which no Android version has. DEX drops annotations on types, so TypeAnnotations.java
 * keeps them in a class beside their own.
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
    return superclass == null ? null : of(superclass, (Class<?>) type, "super-1:");
  }

  public static AnnotatedType[] getAnnotatedInterfaces(Object type) {
    return allOf(((Class<?>) type).getGenericInterfaces(), (Class<?>) type, index -> "super" + index + ":");
  }

  /** `path` leads to the type within the signature of the method or class, in the steps of a class file's type path. */
  private static AnnotatedType of(Type type, GenericDeclaration site, String path) {
    if (type instanceof ParameterizedType) return new Parameterized(type, site, path);
    if (type instanceof WildcardType) return new Wildcard(type, site, path);
    if (type instanceof TypeVariable) return new Variable(type, site, path);
    boolean isArray = type instanceof GenericArrayType || ((Class<?>) type).isArray();
    return isArray ? new OfArray(type, site, path) : new Plain(type, site, path);
  }

  private static AnnotatedType[] allOf(Type[] types, GenericDeclaration site, IntFunction<String> paths) {
    AnnotatedType[] annotated = new AnnotatedType[types.length];
    Arrays.setAll(annotated, index -> of(types[index], site, paths.apply(index)));
    return annotated;
  }

  private static class Plain implements AnnotatedType {
    final Type type;
    final GenericDeclaration site;
    final String path;

    Plain(Type type, GenericDeclaration site, String path) {
      this.type = type;
      this.site = site;
      this.path = path;
    }

    @Override
    public Type getType() {
      return type;
    }

    @Override
    public Annotation[] getDeclaredAnnotations() {
      if (site == null) return new Annotation[0];
      StringBuilder place = new StringBuilder(site instanceof Method ? ((Method) site).getName() : site instanceof Class ? "" : "<init>");
      Class<?>[] parameters = site instanceof Class ? new Class<?>[0] : ((Executable) site).getParameterTypes();
      for (Class<?> parameter : parameters) place.append(' ').append(parameter.getTypeName());
      Class<?> owner = site instanceof Class ? (Class<?>) site : ((Executable) site).getDeclaringClass();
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
    Parameterized(Type type, GenericDeclaration site, String path) {
      super(type, site, path);
    }

    @Override
    public AnnotatedType[] getAnnotatedActualTypeArguments() {
      return allOf(((ParameterizedType) type).getActualTypeArguments(), site, index -> path + index + ";");
    }
  }

  private static final class Wildcard extends Plain implements AnnotatedWildcardType {
    Wildcard(Type type, GenericDeclaration site, String path) {
      super(type, site, path);
    }

    @Override
    public AnnotatedType[] getAnnotatedLowerBounds() {
      return allOf(((WildcardType) type).getLowerBounds(), site, index -> path + "*");
    }

    @Override
    public AnnotatedType[] getAnnotatedUpperBounds() {
      WildcardType wildcard = (WildcardType) type;
      return allOf(wildcard.getUpperBounds(), wildcard.getLowerBounds().length > 0 ? null : site, index -> path + "*");
    }
  }

  private static final class Variable extends Plain implements AnnotatedTypeVariable {
    Variable(Type type, GenericDeclaration site, String path) {
      super(type, site, path);
    }

    @Override
    public AnnotatedType[] getAnnotatedBounds() {
      TypeVariable<?> variable = (TypeVariable<?>) type;
      Type[] bounds = variable.getBounds();
      Type first = bounds[0] instanceof ParameterizedType ? ((ParameterizedType) bounds[0]).getRawType() : bounds[0];
      // A class file keeps the number 0 for a bound that is a class.
      int start = first instanceof Class && ((Class<?>) first).isInterface() ? 1 : 0;
      int position = Arrays.asList(variable.getGenericDeclaration().getTypeParameters()).indexOf(variable);
      return allOf(bounds, variable.getGenericDeclaration(), index -> "bound" + position + "," + (start + index) + ":");
    }
  }

  private static final class OfArray extends Plain implements AnnotatedArrayType {
    OfArray(Type type, GenericDeclaration site, String path) {
      super(type, site, path);
    }

    @Override
    public AnnotatedType getAnnotatedGenericComponentType() {
      Type component = type instanceof Class ? ((Class<?>) type).getComponentType() : ((GenericArrayType) type).getGenericComponentType();
      return of(component, site, path + "[");
    }
  }
}
