package virtualdevice.packages;

import android.content.res.*;
import android.util.DisplayMetrics;
import android.util.TypedValue;
import java.io.*;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import libcore.io.Streams;

/** Android reads resources with native code that this device lacks, so the usual ways to them fail, and say so. */
final class NoResources extends Resources {
  private final ClassLoader loader;

  NoResources(ClassLoader loader) {
    super(loader);
    this.loader = loader;
  }

  /** A name that is in no table of the app's is certainly no resource of it. android-junit5 asks for such a one. */
  @Override public int getIdentifier(String name, String type, String packageName) {
    if (!name.matches("\\w+") || "android".equals(packageName)) throw absent();
    String wide = new String(name.getBytes(StandardCharsets.UTF_16LE), StandardCharsets.ISO_8859_1);
    try {
      for (URL table : Collections.list(loader.getResources("resources.arsc"))) {
        String text = new String(Streams.readFully(table.openStream()), StandardCharsets.ISO_8859_1);
        if (text.contains(name) || text.contains(wide)) throw absent();
      }
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
    return 0;
  }

  @Override public CharSequence getText(int id) { throw absent(); }
  @Override public String[] getStringArray(int id) { throw absent(); }
  @Override public void getValue(int id, TypedValue value, boolean resolves) { throw absent(); }
  @Override public InputStream openRawResource(int id) { throw absent(); }
  @Override public Configuration getConfiguration() { throw absent(); }
  @Override public DisplayMetrics getDisplayMetrics() { throw absent(); }

  private static RuntimeException absent() {
    return new UnsupportedOperationException("the virtual device cannot read an app's resources");
  }
}
