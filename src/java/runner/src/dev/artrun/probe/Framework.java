package dev.artrun.probe;

/** Calls framework methods that need their natives, and prints the API level. */
public final class Framework {
  public static void main(String[] arguments) throws ReflectiveOperationException {
    Class.forName("android.os.SystemClock").getMethod("uptimeMillis").invoke(null);
    Class.forName("android.os.Looper").getMethod("prepare").invoke(null);
    Class.forName("android.util.Log").getMethod("i", String.class, String.class).invoke(null, "artrun-probe", "hello");
    System.out.println(Class.forName("android.os.Build$VERSION").getField("SDK_INT").get(null));
  }
}
