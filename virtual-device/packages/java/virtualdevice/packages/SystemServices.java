package virtualdevice.packages;

import android.app.IActivityManager;
import android.app.IActivityTaskManager;
import android.content.ComponentName;
import android.content.pm.IPackageManager;
import android.content.pm.PackageManager;
import android.os.*;
import android.permission.IPermissionManager;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

/** What an instrumented app asks of the system server as it starts and ends. Any other call fails, and says why. */
final class SystemServices implements InvocationHandler {
  private final Reporter reporter;
  private final InstalledPackage app;

  private SystemServices(Reporter reporter, InstalledPackage app) {
    this.reporter = reporter;
    this.app = app;
  }

  static void start(Reporter reporter, InstalledPackage app) {
    SystemServices services = new SystemServices(reporter, app);
    services.add("activity", IActivityManager.class);
    services.add("activity_task", IActivityTaskManager.class);
    services.add("package", IPackageManager.class);
    services.add("user", IUserManager.class);
    services.add("permissionmgr", IPermissionManager.class);
  }

  private void add(String name, Class<? extends IInterface> type) {
    Binder binder = new Binder();
    binder.attachInterface((IInterface) Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, this), type.getName());
    ServiceManager.addService(name, binder);
  }

  @Override public Object invoke(Object service, Method method, Object[] arguments) throws IOException {
    InstalledPackage found;
    switch (method.getName()) {
      case "getApplicationInfo":
        return (found = InstalledPackage.find((String) arguments[0])) == null ? null : found.applicationInfo();
      case "getPackageInfo":
        return (found = InstalledPackage.find((String) arguments[0])) == null ? null : found.packageInfo();
      case "getInstrumentationInfo":
        found = InstalledPackage.find(((ComponentName) arguments[0]).getPackageName());
        return found == null ? null : found.instrumentationInfo();
      case "isUserUnlockingOrUnlocked":
        return true;
      case "isInstantApp":
        return false;
      case "checkPermission":
        return app.isGranted((String) arguments[0]) ? PackageManager.PERMISSION_GRANTED : PackageManager.PERMISSION_DENIED;
      case "getContentProvider":
        if (!StorageService.serves((String) arguments[2])) break;
        return StorageService.holderFor((String) arguments[2]);
      case "finishInstrumentation":
        reporter.instrumentationFinished(null, (Integer) arguments[1], (Bundle) arguments[2]);
        return null;
      case "handleApplicationCrash": // Android leaves an instrumented process to end itself.
        return null;
      case "broadcastIntentWithFeature":
      case "registerReceiverWithFeature":
        // With these the runner looks for the app's other processes, of which there are none.
        if (!isCalledBy("InstrumentationConnection")) break;
        return method.getReturnType() == int.class ? 0 : null;
    }
    throw new UnsupportedOperationException(
        "the virtual device has no system server to answer " + method.getDeclaringClass().getSimpleName() + "." + method.getName());
  }

  private static boolean isCalledBy(String simpleName) {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (frame.getClassName().endsWith("." + simpleName)) return true;
    }
    return false;
  }
}
