package virtualdevice.packages;

import android.app.*;
import android.content.ComponentName;
import android.content.Context;
import android.content.pm.ApplicationInfo;
import android.content.res.CompatibilityInfo;
import android.os.*;
import com.android.internal.os.RuntimeInit;
import dalvik.system.PathClassLoader;
import java.io.File;
import java.lang.reflect.*;

/**
 * usage: AppProcess FINISHED_FILE PACKAGE/RUNNER [KEY VALUE]...
 * Starts an instrumented app in the order of ActivityThread.handleBindApplication, less what needs a screen, resources
 * or content providers. The thread, the packages and the Contexts are the framework's own objects.
 */
public final class AppProcess {
  private final ActivityThread thread = (ActivityThread) make("android.app.ActivityThread");
  private final ApplicationInfo tests, app;
  private final ClassLoader loader;

  public static void main(String[] words) throws Exception {
    RuntimeInit.redirectLogStreams();
    Looper.prepareMainLooper();
    Reporter reporter = new Reporter(new File(words[0]));
    ComponentName runner = ComponentName.unflattenFromString(words[1]);
    InstalledPackage testPackage = InstalledPackage.find(runner.getPackageName());
    SystemServices.start(reporter, InstalledPackage.find(testPackage.facts.get("target")));
    Bundle arguments = new Bundle();
    for (int index = 2; index < words.length; index += 2) arguments.putString(words[index], words[index + 1]);
    new AppProcess(testPackage).bind(runner, arguments, reporter);
    Looper.loop();
  }

  private AppProcess(InstalledPackage testPackage) throws Exception {
    tests = testPackage.applicationInfo();
    InstalledPackage target = InstalledPackage.find(testPackage.facts.get("target"));
    app = target.applicationInfo();
    String apks = isLibrary() ? target.apks() : testPackage.apks() + ":" + target.apks();
    loader = new PathClassLoader(apks + ":/system/framework/android.test.base.jar",
        tests.nativeLibraryDir + ":" + app.nativeLibraryDir, Object.class.getClassLoader());
  }

  private void bind(ComponentName runner, Bundle arguments, Reporter reporter) throws Exception {
    Object binding = make("android.app.ActivityThread$AppBindData");
    set(binding, "processName", app.processName);
    set(binding, "appInfo", app);
    set(thread, "mBoundApplication", binding);
    set(thread, "mProfiler", make("android.app.ActivityThread$Profiler"));
    set(thread, "sCurrentActivityThread", thread);
    RuntimeInit.setApplicationObject(thread.getApplicationThread());
    Thread.currentThread().setContextClassLoader(loader);

    LoadedApk appApk = load(app);
    Context appContext = contextOf(appApk);
    System.setProperty("java.io.tmpdir", appContext.getCacheDir().getPath());
    Instrumentation instrumentation = (Instrumentation) loader.loadClass(runner.getClassName()).newInstance();
    set(thread, "mInstrumentation", instrumentation);
    Context testContext = contextOf(isLibrary() ? appApk : load(tests));
    method(Instrumentation.class, "init", 6).invoke(instrumentation, thread, testContext, appContext, runner, reporter, null);

    Context base = contextOf(appApk);
    Application application = instrumentation.newApplication(loader, app.className == null ? Application.class.getName() : app.className, base);
    set(base, "mOuterContext", application);
    set(appApk, "mApplication", application);
    set(thread, "mInitialApplication", application);
    instrumentation.onCreate(arguments);
    instrumentation.callApplicationOnCreate(application);
  }

  /** A library's tests instrument their own package. */
  private boolean isLibrary() {
    return tests.packageName.equals(app.packageName);
  }

  private LoadedApk load(ApplicationInfo info) throws Exception {
    LoadedApk apk = thread.getPackageInfoNoCheck(info, CompatibilityInfo.DEFAULT_COMPATIBILITY_INFO);
    set(apk, "mClassLoader", loader);
    set(apk, "mResources", new NoResources(loader));
    return apk;
  }

  private Context contextOf(LoadedApk apk) throws Exception {
    return (Context) method(Class.forName("android.app.ContextImpl"), "createAppContext", 2).invoke(null, thread, apk);
  }

  private static Object make(String className) throws Exception {
    Constructor<?> constructor = Class.forName(className).getDeclaredConstructor();
    constructor.setAccessible(true);
    return constructor.newInstance();
  }

  private static void set(Object owner, String name, Object value) throws Exception {
    Field field = owner.getClass().getDeclaredField(name);
    field.setAccessible(true);
    field.set(owner, value);
  }

  private static Method method(Class<?> type, String name, int parameters) throws NoSuchMethodException {
    for (Method method : type.getDeclaredMethods()) {
      if (!method.getName().equals(name) || method.getParameterTypes().length != parameters) continue;
      method.setAccessible(true);
      return method;
    }
    throw new NoSuchMethodException(name);
  }
}
