package dev.artrun.shims;

import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.Comparator;
import java.util.regex.Pattern;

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

  public static Class<?> defineClass(Object loader, String name, byte[] bytes, int start, int length) {
    return defineClass(loader, name, bytes, start, length, null);
  }

  public static Class<?> defineClass(Object loader, String name, byte[] bytes, int start, int length, ProtectionDomain domain) {
    throw new UnsupportedOperationException("can't load this type of class file");
  }

  public static ProtectionDomain getProtectionDomain(Object type) {
    return null;
  }

  public static Object newInstance(Object constructor, Object[] arguments) throws ReflectiveOperationException {
    ((Constructor<?>) constructor).setAccessible(true);
    return ((Constructor<?>) constructor).newInstance(arguments);
  }

  public static String getProperty(String key) {
    return getProperty(key, null);
  }

  public static String getProperty(String key, String otherwise) {
    if (key.matches("java\\.(vm\\.)?(specification\\.)?vendor")) return "The Android Project";
    if (key.matches("java\\.((vm\\.)?specification|runtime)\\.version")) return "0.9";
    if (key.equals("java.version")) return "0";
    if (key.equals("java.class.version")) return "50.0";
    if (key.equals("java.vm.name")) return "Dalvik";
    return key.equals("java.runtime.name") ? "Android Runtime" : System.getProperty(key, otherwise);
  }

  public static String setProperty(String key, String value) {
    boolean isFixed = key.matches("os\\.(name|arch|version)|(file|line|path)\\.separator|java\\.version");
    return isFixed ? System.getProperty(key) : System.setProperty(key, value);
  }

  /** Its fields stand for those of Android's {@code Object}. */
  public static final class Shadows {
    private transient Class<?> shadow$_klass_;
    private transient int shadow$_monitor_;

    public static Field[] getDeclaredFields(Object type) {
      return (type == Object.class ? Shadows.class : (Class<?>) type).getDeclaredFields();
    }
  }

  public static final class Regexes {
    public static Pattern compile(String regex) {
      return compile(regex, 0);
    }

    public static Pattern compile(String regex, int flags) {
      return Pattern.compile(regex, flags | Pattern.UNICODE_CHARACTER_CLASS);
    }

    public static boolean matches(String regex, CharSequence text) {
      return compile(regex).matcher(text).matches();
    }

    public static boolean matches(Object text, String regex) {
      return matches(regex, (CharSequence) text);
    }

    public static String replaceAll(Object text, String regex, String replacement) {
      return compile(regex).matcher((String) text).replaceAll(replacement);
    }

    public static String replaceFirst(Object text, String regex, String replacement) {
      return compile(regex).matcher((String) text).replaceFirst(replacement);
    }
  }
}
