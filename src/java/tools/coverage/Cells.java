import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** The cells of the tool server's rows. */
final class Cells {
  private Cells() {}

  static List<byte[]> row(Object... cells) {
    List<byte[]> row = new ArrayList<>();
    for (Object cell : cells) {
      row.add(cell instanceof byte[] ? (byte[]) cell : String.valueOf(cell).getBytes(StandardCharsets.UTF_8));
    }
    return row;
  }

  static String text(List<byte[]> row, int index) {
    return new String(row.get(index), StandardCharsets.UTF_8);
  }

  /** JaCoCo wraps what went wrong in exceptions that only name the file. */
  static Throwable rootCause(Throwable error) {
    return error.getCause() == null ? error : rootCause(error.getCause());
  }
}
