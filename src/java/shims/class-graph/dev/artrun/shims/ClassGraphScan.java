package dev.artrun.shims;

import io.github.classgraph.ClassGraph;
import io.github.classgraph.ScanResult;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Scanner;

/** ClassGraph reads class files, and the device has none. The host sends those that a test library looks for. */
public final class ClassGraphScan {
  private static final String SENT = "/dev/artrun/shims/scanned";
  private static Path folder;

  private ClassGraphScan() {}

  public static synchronized ScanResult scan(Object graph) throws IOException {
    if (folder == null) folder = unpack();
    return ((ClassGraph) graph).overrideClasspath(folder.toString()).scan();
  }

  private static Path unpack() throws IOException {
    Path root = Files.createTempDirectory("artrun-scan");
    try (Scanner paths = new Scanner(ClassGraphScan.class.getResourceAsStream(SENT + ".txt"), "UTF-8")) {
      while (paths.hasNextLine()) {
        String path = paths.nextLine();
        Files.createDirectories(root.resolve(path).getParent());
        try (InputStream content = ClassGraphScan.class.getResourceAsStream(SENT + "/" + path + ".data")) {
          Files.copy(content, root.resolve(path));
        }
      }
    }
    return root;
  }
}
