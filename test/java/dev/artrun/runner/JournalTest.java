package dev.artrun.runner;

import static org.junit.Assert.assertArrayEquals;
import static org.junit.Assert.assertEquals;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Random;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

public class JournalTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();
  private final ByteArrayOutputStream connection = new ByteArrayOutputStream();

  @Test
  public void whatWasNotSentIsInTheFile() throws IOException {
    new Journal(folder.getRoot(), connection).append(42);
    byte[] bytes = Files.readAllBytes(new File(folder.getRoot(), "journal").toPath());
    ByteBuffer file = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    assertEquals(0, connection.size());
    assertEquals(8, file.getLong(0));
    assertEquals(42, file.getLong(24));
  }

  @Test
  public void aFrameLongerThanTheBufferArrivesWholeInChunks() throws IOException {
    byte[] body = new byte[200_000];
    new Random(1).nextBytes(body);
    Journal journal = new Journal(folder.getRoot(), connection);
    journal.appendFrame(7, body, 0, body.length);
    journal.flush();
    ByteArrayOutputStream frames = new ByteArrayOutputStream();
    for (ByteBuffer chunks = ByteBuffer.wrap(connection.toByteArray()).order(ByteOrder.LITTLE_ENDIAN); chunks.hasRemaining(); ) {
      chunks.getInt();
      byte[] data = new byte[chunks.getInt()];
      assertEquals(frames.size(), chunks.getInt());
      chunks.get(data);
      frames.write(data);
    }
    assertArrayEquals(body, Arrays.copyOfRange(frames.toByteArray(), 12, frames.size()));
  }
}
