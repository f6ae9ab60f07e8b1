package dev.artrun.shims;

/** System properties as a test library needs to see them. Other code sees the device's own. */
public final class Properties {
  private Properties() {}

  public static String getProperty(String name) {
    // The Android back ends of mocking libraries look for an app's cache folder, unless one of these names a folder.
    boolean isCacheFolder = name.equals("dexmaker.dexcache") || name.equals("org.mockito.android.target");
    if (isCacheFolder) return System.getProperty(name, System.getProperty("java.io.tmpdir"));
    // Android says 0.9, for which Groovy has no plugin.
    return name.equals("java.specification.version") ? "1.8" : System.getProperty(name);
  }
}
