package dev.artrun.shims;

import java.io.*;
import java.lang.reflect.Method;
import java.net.*;
import java.nio.ByteBuffer;
import java.nio.charset.*;
import java.nio.file.*;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.*;
import java.util.regex.*;
import java.util.stream.*;

/** Methods that older Android versions lack. One of an object takes the object first. */
public final class Backports {
  private Backports() {}

  public static Object[] toArray(Object collection, IntFunction<Object[]> generator) {
    Method own = own(collection, "toArray", IntFunction.class);
    return own != null ? (Object[]) call(own, collection, generator) : ((Collection<?>) collection).toArray(generator.apply(0));
  }

  public static List<?> toList(Object stream) {
    return Collections.unmodifiableList(Arrays.asList(((Stream<?>) stream).toArray()));
  }

  public static Stream<Object> iterate(Object seed, Predicate<Object> goesOn, UnaryOperator<Object> next) {
    return takeWhile(Stream.iterate(seed, next), goesOn);
  }

  public static Stream<Object> takeWhile(Object stream, Predicate<Object> goesOn) {
    Iterator<?> all = ((Stream<?>) stream).iterator();
    Spliterator<Object> taken = new Spliterators.AbstractSpliterator<Object>(Long.MAX_VALUE, Spliterator.ORDERED) {
      private boolean isOver;

      @Override
      public boolean tryAdvance(Consumer<? super Object> action) {
        if (isOver || !all.hasNext()) return false;
        Object item = all.next();
        isOver = !goesOn.test(item);
        if (!isOver) action.accept(item);
        return !isOver;
      }
    };
    return StreamSupport.stream(taken, false).onClose(((Stream<?>) stream)::close);
  }

  public static Stream<Provider> stream(Object loader) {
    return StreamSupport.stream(((ServiceLoader<?>) loader).spliterator(), false).map(service -> () -> service);
  }

  public static Collector<Object, ?, Set<Object>> toUnmodifiableSet() {
    return Collectors.collectingAndThen(Collectors.toSet(), Collections::unmodifiableSet);
  }

  public static Object getFirst(Object list) {
    Method own = own(list, "getFirst");
    return own != null ? call(own, list) : ((List<?>) list).iterator().next();
  }

  public static Object getLast(Object list) {
    Method own = own(list, "getLast");
    return own != null ? call(own, list) : ((List<?>) list).listIterator(((List<?>) list).size()).previous();
  }

  public static String formatted(Object format, Object[] arguments) {
    return String.format((String) format, arguments);
  }

  public static Stream<String> lines(Object text) {
    return new BufferedReader(new StringReader((String) text)).lines();
  }

  public static boolean isEmpty(Object text) {
    return ((CharSequence) text).length() == 0;
  }

  public static String toString(Object bytes, Charset charset) throws IOException {
    return ((ByteArrayOutputStream) bytes).toString(charset.name());
  }

  public static Path of(String first, String[] more) {
    return Paths.get(first, more);
  }

  public static Path of(URI uri) {
    return Paths.get(uri);
  }

  public static String readString(Path path) throws IOException {
    return readString(path, StandardCharsets.UTF_8);
  }

  public static String readString(Path path, Charset charset) throws IOException {
    return charset.newDecoder().decode(ByteBuffer.wrap(Files.readAllBytes(path))).toString();
  }

  public static Path writeString(Path path, CharSequence text, OpenOption[] options) throws IOException {
    return writeString(path, text, StandardCharsets.UTF_8, options);
  }

  public static Path writeString(Path path, CharSequence text, Charset charset, OpenOption[] options) throws IOException {
    return Files.write(path, text.toString().getBytes(charset), options);
  }

  public static String getPackageName(Object type) {
    Class<?> element = (Class<?>) type;
    while (element.isArray()) element = element.getComponentType();
    return element.isPrimitive() ? "java.lang" : element.getName().replaceFirst("\\.?[^.]*$", "");
  }

  /** D8 gives a record another superclass. */
  public static boolean isRecord(Object type) {
    Class<?> parent = ((Class<?>) type).getSuperclass();
    return parent != null && parent.getName().matches("java\\.lang\\.Record|com\\.android\\.tools\\.r8\\.RecordTag");
  }

  public static boolean getPlain(Object flag) {
    return ((AtomicBoolean) flag).get();
  }

  public static void setPlain(Object flag, boolean value) {
    ((AtomicBoolean) flag).set(value);
  }

  public static Version version() {
    return new Version();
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
    Method own = own(stream, "readAllBytes");
    return own != null ? (byte[]) call(own, stream) : readNBytes(stream, Integer.MAX_VALUE);
  }

  public static byte[] readNBytes(Object stream, int most) throws IOException {
    Method own = own(stream, "readNBytes", int.class);
    if (own != null) return (byte[]) call(own, stream, most);
    ByteArrayOutputStream all = new ByteArrayOutputStream();
    copy((InputStream) stream, all, most);
    return all.toByteArray();
  }

  public static int readNBytes(Object stream, byte[] into, int offset, int most) throws IOException {
    Method own = own(stream, "readNBytes", byte[].class, int.class, int.class);
    if (own != null) return (Integer) call(own, stream, into, offset, most);
    byte[] read = readNBytes(stream, most);
    System.arraycopy(read, 0, into, offset, read.length);
    return read.length;
  }

  public static long transferTo(Object stream, OutputStream to) throws IOException {
    Method own = own(stream, "transferTo", OutputStream.class);
    return own != null ? (Long) call(own, stream, to) : copy((InputStream) stream, to, Long.MAX_VALUE);
  }

  private static long copy(InputStream from, OutputStream to, long most) throws IOException {
    byte[] block = new byte[8192];
    long total = 0;
    for (int length; total < most && (length = from.read(block, 0, (int) Math.min(block.length, most - total))) >= 0; ) {
      to.write(block, 0, length);
      total += length;
    }
    return total;
  }

  public static String encode(String text, Charset charset) throws UnsupportedEncodingException {
    return URLEncoder.encode(text, charset.name());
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
  public static String getTypeName(Object type) {
    Method own = own(type, "getTypeName");
    return own != null ? (String) call(own, type) : type.toString();
  }

  /** The object's own version, which may be the code under test, goes before a backport. */
  private static Method own(Object target, String name, Class<?>... parameters) {
    try {
      return target.getClass().getMethod(name, parameters);
    } catch (NoSuchMethodException absent) {
      return null;
    }
  }

  /** Throws whatever the method does. */
  @SuppressWarnings("unchecked")
  private static <T extends Throwable> Object call(Method method, Object target, Object... arguments) throws T {
    try {
      method.setAccessible(true);
      return method.invoke(target, arguments);
    } catch (ReflectiveOperationException error) {
      throw (T) (error.getCause() != null ? error.getCause() : error);
    }
  }
}
