package dev.artrun.runner;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.concurrent.CountDownLatch;

/** Gives tests what they have under AndroidJUnitRunner and needs no Context. The host asks for it by properties. */
final class AndroidSetUp {
  private static final String PREFIX = "artrun.android.";
  private static final String ARGUMENT = PREFIX + "argument.";
  private static final String[] REGISTRIES = {
    "androidx.test.platform.app.InstrumentationRegistry",
    "androidx.test.InstrumentationRegistry",
    "android.support.test.InstrumentationRegistry",
  };

  private AndroidSetUp() {}

  static void run(Events events) throws ReflectiveOperationException, InterruptedException {
    if (System.getProperty(PREFIX + "registry") != null) registerArguments();
    if (System.getProperty(PREFIX + "looper") != null) startMainLooper(events);
    if (System.getProperty(PREFIX + "fonts") != null) loadFonts();
    if (System.getProperty(PREFIX + "uncaught") != null) {
      Thread.setDefaultUncaughtExceptionHandler((thread, error) -> events.abort(error));
    }
  }

  /** From Android 12 an app gets the system's fonts when it is bound, and measuring text aborts without them. */
  private static void loadFonts() {
    try {
      if (Class.forName("android.os.Build$VERSION").getField("SDK_INT").getInt(null) < 31) return;
      Class.forName("android.graphics.Typeface").getMethod("loadPreinstalledSystemFontMap").invoke(null);
    } catch (ReflectiveOperationException | LinkageError anotherFramework) {
      // Only a test that draws text will miss them.
    }
  }

  /** app_process sets an app's limit, which would hold the heap far below its size. */
  static void useWholeHeap() {
    if (System.getenv("CLASSPATH") == null) return;
    try {
      Class<?> runtime = Class.forName("dalvik.system.VMRuntime");
      runtime.getMethod("clearGrowthLimit").invoke(runtime.getMethod("getRuntime").invoke(null));
    } catch (ReflectiveOperationException anotherVm) {
      // It has no such limit.
    }
  }

  /** With no Instrumentation, so that a test which asks for one is told so by the registry itself. */
  private static void registerArguments() {
    for (String name : REGISTRIES) {
      try {
        Class<?> registry = Class.forName(name);
        Class<?> bundle = Class.forName("android.os.Bundle");
        Class<?> instrumentation = Class.forName("android.app.Instrumentation");
        registry.getMethod("registerInstance", instrumentation, bundle).invoke(null, null, arguments(bundle));
      } catch (ReflectiveOperationException | LinkageError notInThisCode) {
        // A test that asks this registry gets its error.
      }
    }
  }

  private static Object arguments(Class<?> bundle) throws ReflectiveOperationException {
    Object arguments = bundle.getConstructor().newInstance();
    Method put = bundle.getMethod("putString", String.class, String.class);
    for (String name : System.getProperties().stringPropertyNames()) {
      if (name.startsWith(ARGUMENT)) put.invoke(arguments, name.substring(ARGUMENT.length()), System.getProperty(name));
    }
    return arguments;
  }

  /** What a message throws ends an app. Here it ends the VM, and fails the test that is running. */
  private static void startMainLooper(final Events events) throws ReflectiveOperationException, InterruptedException {
    Class<?> looper = Class.forName("android.os.Looper");
    final Method prepare = looper.getMethod("prepareMainLooper");
    final Method loop = looper.getMethod("loop");
    final CountDownLatch prepared = new CountDownLatch(1);
    Thread thread = new Thread("main") {
      @Override
      public void run() {
        try {
          prepare.invoke(null);
          prepared.countDown();
          loop.invoke(null);
        } catch (Throwable error) {
          events.abort(error instanceof InvocationTargetException ? error.getCause() : error);
        }
      }
    };
    thread.start();
    prepared.await();
  }
}
