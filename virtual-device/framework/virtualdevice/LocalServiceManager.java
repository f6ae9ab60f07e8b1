package virtualdevice;

import android.os.*;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;

/** In place of servicemanager, since there is no Binder driver: it knows only the services that this process adds. */
final class LocalServiceManager extends IServiceManager.Default {
  private static final Binder BINDER = new Binder();

  static {
    BINDER.attachInterface(new LocalServiceManager(), "android.os.IServiceManager");
  }

  private final Map<String, IBinder> services = new ConcurrentHashMap<>();

  @Override public IBinder asBinder() { return BINDER; }
  @Override public IBinder getService(String name) { return services.get(name); }
  @Override public IBinder checkService(String name) { return services.get(name); }
  @Override public String[] listServices(int priority) { return services.keySet().toArray(new String[0]); }

  @Override public void addService(String name, IBinder service, boolean allowIsolated, int priority) {
    services.put(name, service);
  }
}
