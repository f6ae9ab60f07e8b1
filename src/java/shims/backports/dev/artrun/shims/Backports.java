package dev.artrun.shims;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UnsupportedEncodingException;
import java.lang.reflect.Method;
import java.net.URLDecoder;
import java.nio.charset.Charset;
import java.util.Collection;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collector;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Methods that older Android versions lack. One of an object takes the object first. */
public final class Backports {
  private Backports() {}

  public static Object[] toArray(Object collection, IntFunction<Object[]> generator) {
    return ((Collection<?>) collection).toArray(generator.apply(0));
  }

  public static List<?> toList(Object stream) {
    return ((Stream<?>) stream).collect(toUnmodifiableList());
  }

  public static Collector<Object, ?, List<Object>> toUnmodifiableList() {
    return Collectors.collectingAndThen(Collectors.toList(), Collections::unmodifiableList);
  }

  public static Iterator<?> asIterator(Object enumeration) {
    return Collections.list((Enumeration<?>) enumeration).iterator();
  }

  public static ConcurrentHashMap.KeySetView<?, ?> keySet(Object map) {
    return (ConcurrentHashMap.KeySetView<?, ?>) ((Map<?, ?>) map).keySet();
  }

  public static byte[] readAllBytes(Object stream) throws IOException {
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    byte[] block = new byte[8192];
    for (int length; (length = ((InputStream) stream).read(block)) >= 0; ) all.write(block, 0, length);
    return all.toByteArray();
  }

  public static String decode(String text, Charset charset) throws UnsupportedEncodingException {
    return URLDecoder.decode(text, charset.name());
  }

  public static Pattern compile(String regex) {
    return compile(regex, 0);
  }

  /**
   * Android's regular expressions are ICU's. Unlike Java's, they do not take a lone closing brace as itself, and refuse
   * the flag for Unicode classes, which they always use.
   */
  public static Pattern compile(String regex, int javaFlags) {
    int flags = javaFlags & ~Pattern.UNICODE_CHARACTER_CLASS;
    try {
      return Pattern.compile(regex, flags);
    } catch (PatternSyntaxException error) {
      StringBuffer escaped = new StringBuffer();
      Matcher token = Pattern.compile("\\\\[pPx]\\{.*?\\}|\\\\.|\\{\\d+,?\\d*\\}|(\\})").matcher(regex);
      while (token.find()) token.appendReplacement(escaped, token.group(1) == null ? "$0" : "\\\\}");
      return Pattern.compile(token.appendTail(escaped).toString(), flags);
    }
  }

  /** Of javax.lang.model.SourceVersion, but that it takes keywords for names too. */
  public static boolean isName(CharSequence name) {
    return Pattern.matches("(\\p{javaJavaIdentifierStart}\\p{javaJavaIdentifierPart}*(\\.(?!$)|$))+", name);
  }

  /** A class has the method before its interface does, and so may a library's own kind of type. */
  public static String getTypeName(Object type) throws ReflectiveOperationException {
    try {
      Method own = type.getClass().getMethod("getTypeName");
      own.setAccessible(true);
      return (String) own.invoke(type);
    } catch (NoSuchMethodException error) {
      return type.toString();
    }
  }
}
