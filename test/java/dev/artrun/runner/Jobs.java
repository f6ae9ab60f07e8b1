package dev.artrun.runner;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** Jobs as the host would send them. */
public final class Jobs {
  private Jobs() {}

  /** Each field is "key=item|item". */
  public static Selection selection(String... fields) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataOutputStream out = new DataOutputStream(bytes)) {
      out.writeInt(fields.length);
      for (String field : fields) {
        for (String text : field.replace('|', '\0').split("=", 2)) {
          out.writeInt(text.getBytes(StandardCharsets.UTF_8).length);
          out.write(text.getBytes(StandardCharsets.UTF_8));
        }
      }
      return new Selection(Job.read(new DataInputStream(new ByteArrayInputStream(bytes.toByteArray())), 0));
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  public static TestName test(String key, TestName parent, String method) {
    return new TestName(key, parent, new TestName.Parts("p.T", method, "int", ""), TestName.TEST, null);
  }
}
