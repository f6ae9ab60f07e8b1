package dev.artrun.shims;

import com.android.dx.cf.direct.DirectClassFile;
import com.android.dx.cf.direct.StdAttributeFactory;
import com.android.dx.command.dexer.DxContext;
import com.android.dx.dex.DexOptions;
import com.android.dx.dex.cf.CfOptions;
import com.android.dx.dex.cf.CfTranslator;
import com.android.dx.dex.file.DexFile;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A ClassLoadingStrategy for Byte Buddy, which turns its class files into DEX with dx, as byte-buddy-android does. Unlike
 * that one it defines them in the given loader, so that they can extend what is not public, and it is a proxy, so that
 * it fits a copy of Byte Buddy in any package.
 */
public final class DexStrategy {
  private static final int DEFAULT_METHODS_API = 24;
  /** ART unmaps a DEX file whose object is collected before its classes are all defined. */
  private static final List<Object> OPEN_FILES = new CopyOnWriteArrayList<>();

  private DexStrategy() {}

  public static Object insteadOf(Object strategy, Class<?> strategyType) {
    return Proxy.newProxyInstance(strategyType.getClassLoader(), new Class<?>[] {strategyType}, (proxy, method, arguments) ->
        method.getName().equals("load") ? load((ClassLoader) arguments[0], (Map<?, ?>) arguments[1]) : method.invoke(DexStrategy.class, arguments));
  }

  /** In place of ClassLoader's, which refuses class files. */
  public static Class<?> defineClass(Object loader, String name, byte[] bytes, int offset, int length, ProtectionDomain domain)
      throws IOException, ReflectiveOperationException {
    String path = name.replace('.', '/');
    return define((ClassLoader) loader, Collections.singletonMap(path, Arrays.copyOfRange(bytes, offset, offset + length))).get(path);
  }

  /** From each TypeDescription to its class file, and then to its class. */
  private static Map<Object, Class<?>> load(ClassLoader wanted, Map<?, ?> types) throws IOException, ReflectiveOperationException {
    boolean isBoot = wanted == null || wanted == Object.class.getClassLoader();
    Map<String, byte[]> classFiles = new LinkedHashMap<>();
    for (Map.Entry<?, ?> type : types.entrySet()) classFiles.put(pathOf(type.getKey()), (byte[]) type.getValue());
    Map<String, Class<?>> defined = define(isBoot ? DexStrategy.class.getClassLoader() : wanted, classFiles);
    Map<Object, Class<?>> classes = new LinkedHashMap<>();
    for (Object type : types.keySet()) classes.put(type, defined.get(pathOf(type)));
    return classes;
  }

  private static String pathOf(Object typeDescription) throws ReflectiveOperationException {
    return (String) typeDescription.getClass().getMethod("getInternalName").invoke(typeDescription);
  }

  /** Both maps are by internal name. */
  private static Map<String, Class<?>> define(ClassLoader loader, Map<String, byte[]> classFiles) throws IOException, ReflectiveOperationException {
    DexOptions options = new DexOptions();
    options.minSdkVersion = DEFAULT_METHODS_API;
    DexFile dex = new DexFile(options);
    for (Map.Entry<String, byte[]> type : classFiles.entrySet()) {
      DirectClassFile classFile = new DirectClassFile(type.getValue(), type.getKey() + ".class", false);
      classFile.setAttributeFactory(StdAttributeFactory.THE_ONE);
      synchronized (DexStrategy.class) {
        dex.add(CfTranslator.translate(new DxContext(), classFile, null, new CfOptions(), options, dex));
      }
    }
    Object file = open(dex);
    Method define = file.getClass().getMethod("loadClass", String.class, ClassLoader.class);
    Map<String, Class<?>> classes = new LinkedHashMap<>();
    for (String path : classFiles.keySet()) {
      Class<?> defined = (Class<?>) define.invoke(file, path, loader);
      if (defined == null) throw new NoClassDefFoundError("ART could not define the generated class " + path);
      classes.put(path, defined);
    }
    return classes;
  }

  /** Through a file, since that is the one way that every Android version offers for a loader that exists already. */
  private static Object open(DexFile dex) throws IOException, ReflectiveOperationException {
    File path = File.createTempFile("artrun-generated", ".dex");
    try {
      try (OutputStream output = new FileOutputStream(path)) {
        dex.writeTo(output, null, false);
      }
      // Android 14 refuses to load code that can be written to.
      path.setReadOnly();
      Object file = Class.forName("dalvik.system.DexFile").getConstructor(String.class).newInstance(path.getPath());
      OPEN_FILES.add(file);
      return file;
    } finally {
      path.delete();
    }
  }
}
