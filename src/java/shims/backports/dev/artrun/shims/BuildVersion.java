package dev.artrun.shims;

import java.io.IOException;
import java.io.InputStream;
import java.util.Scanner;

/** In the place of android.os.Build.VERSION, whose natives are missing under dalvikvm. */
public final class BuildVersion {
  public static final int SDK_INT = Integer.parseInt(property("ro.build.version.sdk"));

  private BuildVersion() {}

  private static String property(String name) {
    try (InputStream output = new ProcessBuilder("/system/bin/getprop", name).start().getInputStream()) {
      return new Scanner(output, "UTF-8").nextLine().trim();
    } catch (IOException error) {
      throw new IllegalStateException("getprop cannot be run", error);
    }
  }
}
