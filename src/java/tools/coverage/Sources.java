import java.io.Reader;
import java.io.StringReader;
import java.util.HashMap;
import java.util.Map;
import org.jacoco.report.ISourceFileLocator;

/** The source files, each by its name in a package's folder, such as `a/b/C.java`. */
final class Sources implements ISourceFileLocator {
  private final Map<String, String> paths = new HashMap<>();
  private final Map<String, String> texts = new HashMap<>();

  void add(String name, String path, String text) {
    paths.put(name, path);
    texts.put(name, text);
  }

  /** Its name, if the file was not found. */
  String pathOf(String packageName, String fileName) {
    String name = nameOf(packageName, fileName);
    return paths.getOrDefault(name, name);
  }

  @Override
  public Reader getSourceFile(String packageName, String fileName) {
    String text = texts.get(nameOf(packageName, fileName));
    return text == null ? null : new StringReader(text);
  }

  @Override
  public int getTabWidth() {
    return 4;
  }

  private static String nameOf(String packageName, String fileName) {
    return packageName.isEmpty() ? fileName : packageName + "/" + fileName;
  }
}
