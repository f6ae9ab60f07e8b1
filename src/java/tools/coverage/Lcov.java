import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jacoco.core.analysis.IBundleCoverage;
import org.jacoco.core.analysis.IClassCoverage;
import org.jacoco.core.analysis.ICounter;
import org.jacoco.core.analysis.ILine;
import org.jacoco.core.analysis.IMethodCoverage;
import org.jacoco.core.analysis.IPackageCoverage;
import org.jacoco.core.analysis.ISourceFileCoverage;

/** An LCOV tracefile. JaCoCo counts no hits and names no branches, so a count is 0 or 1, and taken branches come first. */
final class Lcov {
  private final StringBuilder text = new StringBuilder();

  private Lcov() {}

  static String of(IBundleCoverage bundle, Sources sources) {
    Lcov lcov = new Lcov();
    for (IPackageCoverage pack : bundle.getPackages()) {
      Map<String, List<IClassCoverage>> classesByFile = new HashMap<>();
      for (IClassCoverage type : pack.getClasses()) {
        classesByFile.computeIfAbsent(type.getSourceFileName(), name -> new ArrayList<>()).add(type);
      }
      for (ISourceFileCoverage file : pack.getSourceFiles()) {
        if (file.getLineCounter().getTotalCount() == 0) continue;
        lcov.add("SF", sources.pathOf(pack.getName(), file.getName()));
        lcov.addMethods(classesByFile.get(file.getName()));
        lcov.addLines(file);
        lcov.text.append("end_of_record\n");
      }
    }
    return lcov.text.toString();
  }

  private void addMethods(List<IClassCoverage> classes) {
    int found = 0;
    int hit = 0;
    for (IClassCoverage type : classes) {
      for (IMethodCoverage method : type.getMethods()) {
        if (method.getFirstLine() <= 0) continue;
        String name = (type.getName() + "::" + method.getName() + method.getDesc()).replace(',', '_');
        int hits = method.getMethodCounter().getCoveredCount();
        add("FN", method.getFirstLine() + "," + name);
        add("FNDA", hits + "," + name);
        found++;
        hit += hits;
      }
    }
    add("FNF", found);
    add("FNH", hit);
  }

  private void addLines(ISourceFileCoverage file) {
    int branchesFound = 0;
    int branchesHit = 0;
    for (int number = file.getFirstLine(); number <= file.getLastLine(); number++) {
      ILine line = file.getLine(number);
      if (line.getStatus() == ICounter.EMPTY) continue;
      boolean hasRun = line.getInstructionCounter().getCoveredCount() > 0;
      add("DA", number + (hasRun ? ",1" : ",0"));
      ICounter branches = line.getBranchCounter();
      for (int branch = 0; branch < branches.getTotalCount(); branch++) {
        add("BRDA", number + ",0," + branch + "," + (branch < branches.getCoveredCount() ? "1" : hasRun ? "0" : "-"));
      }
      branchesFound += branches.getTotalCount();
      branchesHit += branches.getCoveredCount();
    }
    add("BRF", branchesFound);
    add("BRH", branchesHit);
    add("LF", file.getLineCounter().getTotalCount());
    add("LH", file.getLineCounter().getCoveredCount());
  }

  private void add(String key, Object value) {
    text.append(key).append(':').append(value.toString().replace('\n', ' ').replace('\r', ' ')).append('\n');
  }
}
