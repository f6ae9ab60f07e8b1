package virtualdevice.packages;

import android.content.res.*;
import android.util.DisplayMetrics;
import android.util.TypedValue;

/** Android reads resources with native code that this device lacks, so the usual ways to them fail, and say so. */
final class NoResources extends Resources {
  NoResources(ClassLoader loader) {
    super(loader);
  }

  @Override public CharSequence getText(int id) { throw absent(); }
  @Override public String[] getStringArray(int id) { throw absent(); }
  @Override public void getValue(int id, TypedValue value, boolean resolves) { throw absent(); }
  @Override public int getIdentifier(String name, String type, String packageName) { throw absent(); }
  @Override public java.io.InputStream openRawResource(int id) { throw absent(); }
  @Override public Configuration getConfiguration() { throw absent(); }
  @Override public DisplayMetrics getDisplayMetrics() { throw absent(); }

  private static RuntimeException absent() {
    return new UnsupportedOperationException("the virtual device cannot read an app's resources");
  }
}
