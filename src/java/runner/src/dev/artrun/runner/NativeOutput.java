package dev.artrun.runner;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;

/** Forwards what native code and child processes write to descriptor 1 or 2, which the shell has pointed at a file. */
final class NativeOutput {
  static final long MAX_BYTES_BETWEEN_TESTS = 1 << 20;
  /** Emptying the file loses what is written meanwhile, so it is done inside a test only when that is cut anyway. */
  static final long MAX_BYTES_IN_TEST = 32 << 20;
  private static final int BLOCK = 32 * 1024;

  private final RandomAccessFile file;
  private final int stream;
  private final Journal journal;
  private final byte[] block = new byte[BLOCK];
  private long position;

  NativeOutput(File path, int stream, Journal journal) throws IOException {
    this.file = new RandomAccessFile(path, "rw");
    this.stream = stream;
    this.journal = journal;
  }

  void forward(Events events, long maxFileBytes) {
    try {
      long end = file.length();
      if (end == position) return;
      if (end < position) position = 0; // Someone opened /dev/stdout anew, which truncates it.
      forwardBlock(events, end);
      if (end - position > BLOCK) {
        events.outputCut(stream, end - BLOCK - position);
        position = end - BLOCK;
      }
      forwardBlock(events, end);
      if (position > maxFileBytes) {
        file.setLength(0);
        position = 0;
      }
      journal.setNativeOutputPosition(stream, position);
    } catch (IOException truncatedMeanwhile) {
      position = 0;
    }
  }

  private void forwardBlock(Events events, long end) throws IOException {
    int length = (int) Math.min(BLOCK, end - position);
    file.seek(position);
    file.readFully(block, 0, length);
    events.output(stream, block, 0, length);
    position += length;
  }
}
