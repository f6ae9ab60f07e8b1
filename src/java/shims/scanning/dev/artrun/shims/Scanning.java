package dev.artrun.shims;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * For a library that scans the class path. Android has no file system for jars, and its archives hold no class files,
 * so a package is laid out as a folder, with an empty file for each class.
 */
public final class Scanning {
  private static final Map<String, Path> COPIES = new HashMap<>();

  private Scanning() {}

  public static synchronized Enumeration<URL> getResources(Object classLoader, String name) throws Exception {
    ClassLoader loader = (ClassLoader) classLoader;
    List<URL> found = new ArrayList<>();
    for (URL url : Collections.list(loader.getResources(name))) if (url.getProtocol().equals("file")) found.add(url);
    if (!COPIES.containsKey(name)) COPIES.put(name, copyOf(loader, name));
    if (Files.exists(COPIES.get(name))) found.add(COPIES.get(name).toUri().toURL());
    return Collections.enumeration(found);
  }

  private static Path copyOf(ClassLoader loader, String name) throws IOException, ReflectiveOperationException {
    Path root = Files.createTempDirectory("artrun-scan");
    for (String archive : System.getProperty("java.class.path").split(":")) {
      if (!new File(archive).isFile() || archive.endsWith(".dex")) continue;
      try (ZipFile zip = new ZipFile(archive)) {
        // On a JVM the root stands for the project's class folders, and not for its libraries.
        if (name.isEmpty() && zip.getEntry("META-INF/MANIFEST.MF") != null) continue;
        for (ZipEntry entry : Collections.list(zip.entries())) {
          Path copy = placeOf(entry.getName(), name, root);
          if (copy == null || entry.isDirectory() || entry.getName().endsWith(".dex")) continue;
          if (loader.getResource(entry.getName()).getProtocol().equals("file")) continue;
          Files.createDirectories(copy.getParent());
          try (InputStream content = zip.getInputStream(entry)) {
            Files.copy(content, copy);
          }
        }
        if (zip.getEntry("classes.dex") == null) continue;
      }
      for (String className : classesIn(archive)) {
        Path copy = placeOf(className.replace('.', '/') + ".class", name, root);
        if (copy == null) continue;
        Files.createDirectories(copy.getParent());
        Files.createFile(copy);
      }
    }
    return root.resolve(name);
  }

  /** Null if the entry is not wanted, or is there already. */
  private static Path placeOf(String entry, String wanted, Path root) {
    Path place = root.resolve(entry).normalize();
    return place.startsWith(root.resolve(wanted)) && !entry.startsWith("dev/artrun/") && !Files.exists(place) ? place : null;
  }

  @SuppressWarnings("unchecked")
  private static List<String> classesIn(String archive) throws ReflectiveOperationException {
    Class<?> dexFile = Class.forName("dalvik.system.DexFile");
    Object opened = dexFile.getConstructor(String.class).newInstance(archive);
    try {
      return Collections.list((Enumeration<String>) dexFile.getMethod("entries").invoke(opened));
    } finally {
      dexFile.getMethod("close").invoke(opened);
    }
  }
}
