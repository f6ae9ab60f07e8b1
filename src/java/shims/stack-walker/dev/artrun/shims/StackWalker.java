package dev.artrun.shims;

import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Stream;

/** As much of java.lang.StackWalker as Kotest needs to find the line that declares a test. */
public final class StackWalker {
  public enum Option { RETAIN_CLASS_REFERENCE }

  public interface StackFrame {
    String getClassName();

    int getLineNumber();

    default Class<?> getDeclaringClass() throws ClassNotFoundException {
      return Class.forName(getClassName(), false, StackWalker.class.getClassLoader());
    }
  }

  public static StackWalker getInstance(Option option) {
    return new StackWalker();
  }

  public <T> T walk(Function<Stream<StackFrame>, T> reader) {
    return reader.apply(Arrays.stream(new Throwable().getStackTrace()).skip(1).map(frame -> new StackFrame() {
      @Override
      public String getClassName() {
        return frame.getClassName();
      }

      @Override
      public int getLineNumber() {
        return frame.getLineNumber();
      }
    }));
  }
}
