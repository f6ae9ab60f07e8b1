import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.Trees;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.JavaFileObject.Kind;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * One run of javac, from memory to memory. So it compiles exactly the text that the host hashed, whatever an editor
 * does meanwhile, and each class is known by its source.
 */
final class Compilation {
  private final Map<URI, Source> sources = new LinkedHashMap<>();
  private final Map<String, List<JavaFileObject>> earlierClassesByPackage = new HashMap<>();
  /** Owns the classes that annotation processors generate. */
  private final Source generated = new Source("", "", false);

  /** Takes a name, a text and "loose" or not for each source, and a path and bytes for each class compiled earlier. */
  Compilation(List<byte[]> sourceCells, List<byte[]> classCells) {
    for (int i = 0; i < sourceCells.size(); i += 3) {
      boolean isLoose = ToolServer.text(sourceCells.get(i + 2)).equals("loose");
      Source source = new Source(ToolServer.text(sourceCells.get(i)), ToolServer.text(sourceCells.get(i + 1)), isLoose);
      sources.put(source.toUri(), source);
    }
    for (int i = 0; i < classCells.size(); i += 2) {
      String name = ToolServer.text(classCells.get(i)).replaceFirst("\\.class$", "").replace('/', '.');
      ClassFile file = new ClassFile(name);
      file.bytes.write(classCells.get(i + 1), 0, classCells.get(i + 1).length);
      String packageName = name.substring(0, Math.max(0, name.lastIndexOf('.')));
      earlierClassesByPackage.computeIfAbsent(packageName, key -> new ArrayList<>()).add(file);
    }
  }

  /**
   * Adds a row for each source, and a last one for generated code: its outline, "shadows" if the class path has one
   * of its classes too, then each class's path and bytes.
   */
  boolean run(List<String> options, List<List<byte[]>> reply) throws IOException {
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    StringWriter diagnostics = new StringWriter();
    try (JavaFileManager disk = javac.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
      JavacTask task = (JavacTask) javac.getTask(diagnostics, new Memory(disk), null, options, null, sources.values());
      task.addTaskListener(new Outliner(Trees.instance(task)));
      if (!task.call()) return false;
      for (Source source : sources.values()) reply.add(source.toRow(disk));
      reply.add(generated.toRow(disk));
      return true;
    } finally {
      System.out.print(diagnostics);
    }
  }

  private final class Outliner implements TaskListener {
    private final Trees trees;

    Outliner(Trees trees) {
      this.trees = trees;
    }

    @Override
    public void started(TaskEvent event) {}

    @Override
    public void finished(TaskEvent event) {
      if (event.getKind() != TaskEvent.Kind.PARSE) return;
      Source source = sources.get(event.getSourceFile().toUri());
      if (source != null) source.outline = Outline.of(event.getCompilationUnit(), source.text, trees);
    }
  }

  private final class Memory extends ForwardingJavaFileManager<JavaFileManager> {
    Memory(JavaFileManager disk) {
      super(disk);
    }

    @Override
    public Iterable<JavaFileObject> list(Location location, String packageName, Set<Kind> kinds, boolean recurse)
        throws IOException {
      List<JavaFileObject> files = new ArrayList<>();
      if (location == StandardLocation.CLASS_PATH) {
        files.addAll(earlierClassesByPackage.getOrDefault(packageName, Collections.emptyList()));
        kinds = Collections.singleton(Kind.CLASS); // Sources inside a jar are not ours to compile.
      }
      for (JavaFileObject file : super.list(location, packageName, kinds, recurse)) files.add(file);
      return files;
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
      return file instanceof ClassFile ? ((ClassFile) file).className : super.inferBinaryName(location, file);
    }

    @Override
    public boolean isSameFile(FileObject a, FileObject b) {
      return a.toUri().equals(b.toUri());
    }

    @Override
    public JavaFileObject getJavaFileForOutput(Location location, String className, Kind kind, FileObject sibling)
        throws IOException {
      if (kind != Kind.CLASS) return super.getJavaFileForOutput(location, className, kind, sibling);
      ClassFile file = new ClassFile(className);
      (sibling == null ? generated : sources.getOrDefault(sibling.toUri(), generated)).classes.add(file);
      return file;
    }
  }

  private static final class Source extends SimpleJavaFileObject {
    final List<ClassFile> classes = new ArrayList<>();
    final String name;
    final String text;
    final boolean isLoose;
    String outline = "";

    Source(String name, String text, boolean isLoose) {
      super(new File(name).toURI(), Kind.SOURCE);
      this.name = name;
      this.text = text;
      this.isLoose = isLoose;
    }

    @Override
    public String getName() {
      return name;
    }

    @Override
    public CharSequence getCharContent(boolean ignoreEncodingErrors) {
      return text;
    }

    /** As with `java Hello.java`, a file given on its own may hold a public class of any name. */
    @Override
    public boolean isNameCompatible(String simpleName, Kind kind) {
      return super.isNameCompatible(simpleName, kind) || (isLoose && !simpleName.endsWith("-info"));
    }

    List<byte[]> toRow(JavaFileManager disk) throws IOException {
      boolean shadows = false;
      for (ClassFile file : classes) {
        shadows |= disk.getJavaFileForInput(StandardLocation.CLASS_PATH, file.className, Kind.CLASS) != null;
      }
      List<byte[]> row = ToolServer.row(outline, shadows ? "shadows" : "");
      for (ClassFile file : classes) {
        row.addAll(ToolServer.row(file.className.replace('.', '/') + ".class"));
        row.add(file.bytes.toByteArray());
      }
      return row;
    }
  }

  private static final class ClassFile extends SimpleJavaFileObject {
    final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    final String className;

    ClassFile(String className) {
      super(new File("/" + className.replace('.', '/') + ".class").toURI(), Kind.CLASS);
      this.className = className;
    }

    @Override
    public InputStream openInputStream() {
      return new ByteArrayInputStream(bytes.toByteArray());
    }

    @Override
    public OutputStream openOutputStream() {
      return bytes;
    }
  }
}
