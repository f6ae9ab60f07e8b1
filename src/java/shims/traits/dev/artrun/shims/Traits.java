package dev.artrun.shims;

import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.util.Arrays;
import java.util.Comparator;

/** Android's answers on the JVM, to prove a cause by experiment. Each method takes the receiver first. */
public final class Traits {
  private Traits() {}

  public static Field[] getDeclaredFields(Object type) {
    return sorted(((Class<?>) type).getDeclaredFields(), Comparator.comparing(it -> Modifier.isStatic(it.getModifiers())));
  }

  public static Method[] getDeclaredMethods(Object type) {
    int direct = Modifier.STATIC | Modifier.PRIVATE;
    return sorted(((Class<?>) type).getDeclaredMethods(), Comparator.comparing(it -> (it.getModifiers() & direct) == 0));
  }

  public static Field[] getFields(Object type) {
    return sorted(((Class<?>) type).getFields(), Comparator.comparing(it -> it.getDeclaringClass() != type));
  }

  public static Method[] getMethods(Object type) {
    return sorted(((Class<?>) type).getMethods(), Comparator.comparing(it -> it.getDeclaringClass() != type));
  }

  private static <T extends Member> T[] sorted(T[] members, Comparator<Member> groups) {
    Arrays.sort(members, groups.thenComparing(Member::getName));
    return members;
  }

  public static URL getResource(Object owner, String name) {
    if (name.endsWith(".class")) return null;
    return owner instanceof Class ? ((Class<?>) owner).getResource(name) : ((ClassLoader) owner).getResource(name);
  }

  public static InputStream getResourceAsStream(Object owner, String name) {
    if (name.endsWith(".class")) return null;
    return owner instanceof Class ? ((Class<?>) owner).getResourceAsStream(name) : ((ClassLoader) owner).getResourceAsStream(name);
  }
}
