import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.analysis.IBundleCoverage;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.analysis.ICounter;
import org.jacoco.core.analysis.ICoverageNode;
import org.jacoco.core.analysis.IPackageCoverage;
import org.jacoco.core.internal.data.CRC64;
import org.jacoco.core.tools.ExecFileLoader;
import org.jacoco.report.FileMultiReportOutput;
import org.jacoco.report.IReportVisitor;
import org.jacoco.report.MultiReportVisitor;
import org.jacoco.report.html.HTMLFormatter;
import org.jacoco.report.xml.XMLFormatter;

/**
 * Merges execution data and writes the reports, inside the tool server.
 *
 * <p>The request's first row is `folder, title`. The rest are `exec, bytes`, `class, path, bytes` and `source, name,
 * path, text`. The reply is rows of `unmatched, class` or `refused, class, reason`, or else of `kind, name` and the
 * covered and total lines, branches and methods, for the `total`, each `package` and each `file`.
 */
public final class Report implements UnaryOperator<List<List<byte[]>>> {
  private final ExecFileLoader data = new ExecFileLoader();
  private final Map<String, byte[]> classes = new LinkedHashMap<>();
  private final Sources sources = new Sources();
  private final List<List<byte[]>> reply = new ArrayList<>();

  @Override
  public List<List<byte[]>> apply(List<List<byte[]>> request) {
    try {
      for (List<byte[]> row : request) if (Cells.text(row, 0).equals("exec")) load(row.get(1));
      for (List<byte[]> row : request.subList(1, request.size())) {
        String kind = Cells.text(row, 0);
        if (kind.equals("class")) addClass(Cells.text(row, 1), row.get(2));
        else if (kind.equals("source")) sources.add(Cells.text(row, 1), Cells.text(row, 2), Cells.text(row, 3));
      }
      File folder = new File(Cells.text(request.get(0), 0));
      data.save(new File(folder, "jacoco.exec"), false);
      IBundleCoverage bundle = analyze().getBundle(Cells.text(request.get(0), 1));
      if (!reply.isEmpty()) return reply;
      write(bundle, folder);
      addCounts("total", "", bundle);
      for (IPackageCoverage pack : bundle.getPackages()) {
        addCounts("package", pack.getName(), pack);
        for (ICoverageNode file : pack.getSourceFiles()) addCounts("file", file.getName(), file);
      }
      return reply;
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  private void load(byte[] exec) throws IOException {
    try {
      data.load(new ByteArrayInputStream(exec));
    } catch (EOFException cutShort) {
      // Its VM was killed while writing. What came before has been read.
    }
  }

  /** A build may leave a class at several stages. The one that was instrumented wins. */
  private void addClass(String path, byte[] bytes) {
    if (!classes.containsKey(path) || data.getExecutionDataStore().get(CRC64.classId(bytes)) != null) {
      classes.put(path, bytes);
    }
  }

  private CoverageBuilder analyze() {
    CoverageBuilder builder = new CoverageBuilder();
    Analyzer analyzer = new Analyzer(data.getExecutionDataStore(), builder);
    for (Map.Entry<String, byte[]> entry : classes.entrySet()) {
      try {
        analyzer.analyzeClass(entry.getValue(), entry.getKey());
      } catch (IOException error) {
        reply.add(Cells.row("refused", entry.getKey(), Cells.rootCause(error).getMessage()));
      }
    }
    for (IClassCoverage type : builder.getNoMatchClasses()) reply.add(Cells.row("unmatched", type.getName()));
    return builder;
  }

  private void write(IBundleCoverage bundle, File folder) throws IOException {
    IReportVisitor xml = new XMLFormatter()
        .createVisitor(new BufferedOutputStream(new FileOutputStream(new File(folder, "jacoco.xml"))));
    IReportVisitor html = new HTMLFormatter().createVisitor(new FileMultiReportOutput(new File(folder, "html")));
    IReportVisitor both = new MultiReportVisitor(Arrays.asList(xml, html));
    both.visitInfo(data.getSessionInfoStore().getInfos(), data.getExecutionDataStore().getContents());
    both.visitBundle(bundle, sources);
    both.visitEnd();
    Files.write(new File(folder, "lcov.info").toPath(), Lcov.of(bundle, sources).getBytes(StandardCharsets.UTF_8));
  }

  private void addCounts(String kind, String name, ICoverageNode node) {
    List<byte[]> row = Cells.row(kind, name);
    for (ICounter counter : Arrays.asList(node.getLineCounter(), node.getBranchCounter(), node.getMethodCounter())) {
      row.addAll(Cells.row(counter.getCoveredCount(), counter.getTotalCount()));
    }
    reply.add(row);
  }
}
