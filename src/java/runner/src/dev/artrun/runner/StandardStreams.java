package dev.artrun.runner;

import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/** Turns what Java code prints into frames. */
public final class StandardStreams {
  private StandardStreams() {}

  static void capture(Events events) {
    System.setIn(new ByteArrayInputStream(new byte[0]));
    System.setOut(printer(events, Events.STDOUT));
    System.setErr(printer(events, Events.STDERR));
  }

  public static PrintStream printer(final Events events, final int stream) {
    OutputStream frames = new OutputStream() {
      @Override
      public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
      }

      @Override
      public void write(byte[] bytes, int offset, int length) {
        if (offset < 0 || length < 0 || length > bytes.length - offset) throw new IndexOutOfBoundsException();
        events.output(stream, bytes, offset, length);
      }
    };
    return new PrintStream(frames) {
      /** One test that closes System.out must not silence the rest. */
      @Override
      public void close() {}
    };
  }
}
