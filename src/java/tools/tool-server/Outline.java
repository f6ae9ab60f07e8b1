import com.sun.source.tree.BlockTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.SourcePositions;
import com.sun.source.util.TreeScanner;
import com.sun.source.util.Trees;

/**
 * A source's text without its blocks of statements. What remains, field initialisers and so constants included, is
 * all that can affect how another source compiles.
 */
final class Outline extends TreeScanner<Void, Void> {
  private final StringBuilder kept = new StringBuilder();
  private final CompilationUnitTree unit;
  private final String text;
  private final SourcePositions positions;
  private int keptUpTo;

  private Outline(CompilationUnitTree unit, String text, SourcePositions positions) {
    this.unit = unit;
    this.text = text;
    this.positions = positions;
  }

  static String of(CompilationUnitTree unit, String text, Trees trees) {
    Outline outline = new Outline(unit, text, trees.getSourcePositions());
    outline.scan(unit, null);
    return outline.kept.append(text, outline.keptUpTo, text.length()).toString();
  }

  @Override
  public Void visitBlock(BlockTree block, Void unused) {
    int start = (int) positions.getStartPosition(unit, block);
    int end = (int) positions.getEndPosition(unit, block);
    if (keptUpTo <= start && start < end && end <= text.length()) {
      kept.append(text, keptUpTo, start).append("{}");
      keptUpTo = end;
    }
    return null;
  }
}
