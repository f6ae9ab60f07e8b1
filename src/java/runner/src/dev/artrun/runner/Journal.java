package dev.artrun.runner;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.zip.CRC32;

/**
 * The buffer between the tests and the connection. It is a mapped file, so what was not yet sent outlives the process,
 * and the host learns which test was running at a crash without a system call per test. Callers hold one lock.
 */
final class Journal {
  /** One word, so that it changes at once: the bytes sent so far, above the number of bytes waiting. */
  private static final int STATE = 0;
  private static final int WAITING_BITS = 20;
  private static final int NATIVE_OUTPUT_POSITIONS = 8;
  private static final int DATA = 24;
  private static final int CAPACITY = 64 * 1024;
  private static final int CHUNK_HEADER = 12;
  private static final int FRAME_HEADER = 12;

  private final OutputStream connection;
  private final ByteBuffer file;
  private final ByteBuffer chunk = ByteBuffer.allocate(CHUNK_HEADER + CAPACITY).order(ByteOrder.LITTLE_ENDIAN);
  private final CRC32 checksum = new CRC32();
  private long sent;
  private int waiting;

  Journal(File folder, OutputStream connection) throws IOException {
    this.connection = connection;
    try (RandomAccessFile backing = new RandomAccessFile(new File(folder, "journal"), "rw")) {
      // Written out in full, since a page that a full disk cannot supply later would be a SIGBUS.
      backing.write(new byte[DATA + CAPACITY]);
      file = backing.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, DATA + CAPACITY);
    }
    file.order(ByteOrder.LITTLE_ENDIAN);
  }

  void append(long word) {
    if (waiting > CAPACITY - 8) flush();
    file.putLong(DATA + waiting, word);
    waiting += 8;
    file.putLong(STATE, sent << WAITING_BITS | waiting);
  }

  /**
   * A frame that fits the buffer is committed in one step, since a test can overflow its stack in the middle of a
   * print. Only the runner's own frames are longer.
   */
  void appendFrame(long header, byte[] body, int offset, int length) {
    if (waiting > CAPACITY - FRAME_HEADER - length) flush();
    file.putLong(DATA + waiting, header);
    file.putInt(DATA + waiting + 8, length);
    for (int start = waiting + FRAME_HEADER; ; start = 0) {
      int part = Math.min(length, CAPACITY - start);
      file.position(DATA + start);
      file.put(body, offset, part);
      file.putLong(STATE, sent << WAITING_BITS | start + part);
      waiting = start + part;
      if (part == length) return;
      offset += part;
      length -= part;
      flush();
    }
  }

  long sent() {
    return sent;
  }

  /** Notes how much of a native output file has been forwarded, so that after a crash the host reads only the rest. */
  void setNativeOutputPosition(int stream, long position) {
    file.putLong(NATIVE_OUTPUT_POSITIONS + 8 * stream, position);
  }

  /** Sends a chunk: the checksum of what follows, the length, the stream offset's low bits, and the data. */
  void flush() {
    if (waiting == 0) return;
    chunk.putInt(4, waiting).putInt(8, (int) sent);
    file.position(DATA);
    file.get(chunk.array(), CHUNK_HEADER, waiting);
    checksum.reset();
    checksum.update(chunk.array(), 4, CHUNK_HEADER - 4 + waiting);
    chunk.putInt(0, (int) checksum.getValue());
    try {
      connection.write(chunk.array(), 0, CHUNK_HEADER + waiting);
    } catch (IOException hostIsGone) {
      Runtime.getRuntime().halt(1);
    }
    sent += waiting;
    waiting = 0;
    file.putLong(STATE, sent << WAITING_BITS);
  }
}
