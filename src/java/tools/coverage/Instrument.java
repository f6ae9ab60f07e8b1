import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jacoco.core.instr.Instrumenter;
import org.jacoco.core.runtime.OfflineInstrumentationAccessGenerator;

/** Adds JaCoCo's probes. Each row `path, bytes` is answered by `class, path, bytes` or by `refused, path, reason`. */
public final class Instrument implements UnaryOperator<List<List<byte[]>>> {
  @Override
  public List<List<byte[]>> apply(List<List<byte[]>> request) {
    Instrumenter instrumenter = new Instrumenter(new OfflineInstrumentationAccessGenerator());
    List<List<byte[]>> reply = new ArrayList<>();
    for (List<byte[]> row : request) {
      String path = Cells.text(row, 0);
      try {
        reply.add(Cells.row("class", path, instrumenter.instrument(row.get(1), path)));
      } catch (IOException error) {
        reply.add(Cells.row("refused", path, Cells.rootCause(error).getMessage()));
      }
    }
    return reply;
  }
}
