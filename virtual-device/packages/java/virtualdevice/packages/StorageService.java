package virtualdevice.packages;

import android.app.ContentProviderHolder;
import android.content.IContentProvider;
import android.content.pm.ProviderInfo;
import android.database.MatrixCursor;
import android.net.Uri;
import android.os.*;
import java.io.*;
import java.lang.reflect.*;
import java.nio.file.*;
import java.util.*;

/** Stands in for the providers of AndroidX Test's storage service, if its APK is installed. None of its code runs. */
final class StorageService implements InvocationHandler {
  private static final String PACKAGE = "androidx.test.services", AUTHORITY = PACKAGE + ".storage.";
  private static final Map<String, String> FOLDERS = new HashMap<>();

  static {
    FOLDERS.put("outputfiles", "test_outputfiles");
    FOLDERS.put("_internal_use_files", "internal_use");
    FOLDERS.put("properties", "test_exportproperties");
    FOLDERS.put("runfiles", "test_runfiles");
  }

  private final Binder binder = new Binder();

  static boolean serves(String authority) {
    return authority.startsWith(AUTHORITY);
  }

  /** Null if the app cannot find it. From Android 11, it sees only a package that was installed as queryable. */
  static ContentProviderHolder holderFor(String authority) throws IOException {
    InstalledPackage service = InstalledPackage.find(PACKAGE);
    if (service == null || !service.facts.containsKey("queryable")) return null;
    ProviderInfo info = new ProviderInfo();
    info.packageName = PACKAGE;
    info.name = info.authority = authority;
    info.applicationInfo = service.applicationInfo();
    ContentProviderHolder holder = new ContentProviderHolder(info);
    Class<?>[] type = {IContentProvider.class};
    holder.provider = (IContentProvider) Proxy.newProxyInstance(type[0].getClassLoader(), type, new StorageService());
    holder.noReleaseNeeded = true;
    return holder;
  }

  @Override public Object invoke(Object provider, Method method, Object[] arguments) throws IOException {
    switch (method.getName()) {
      case "asBinder":
        return binder;
      case "query":
        return new MatrixCursor(new String[] {"name", "value"});
      case "openFile":
        return open((Uri) arguments[2], (String) arguments[3]);
    }
    throw new UnsupportedOperationException("the virtual device's storage service cannot answer " + method.getName());
  }

  private static ParcelFileDescriptor open(Uri uri, String mode) throws IOException {
    Path permit = Paths.get("/data/system/appops", PACKAGE, "MANAGE_EXTERNAL_STORAGE");
    if (!Files.exists(permit) || !Files.readAllLines(permit).contains("allow")) {
      throw new FileNotFoundException("open failed: EACCES (Permission denied)");
    }
    File file = new File("/sdcard/googletest/" + FOLDERS.get(uri.getAuthority().substring(AUTHORITY.length())), uri.getPath());
    if (mode.contains("w")) file.getParentFile().mkdirs();
    return ParcelFileDescriptor.open(file, ParcelFileDescriptor.parseMode(mode));
  }
}
