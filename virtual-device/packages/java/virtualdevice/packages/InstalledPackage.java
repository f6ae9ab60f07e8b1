package virtualdevice.packages;

import android.content.pm.*;
import java.io.*;
import java.nio.file.*;
import java.util.*;

/** What the device knows of a package. Its record has a line KEY=VALUE for each fact, so that scripts can read it. */
final class InstalledPackage {
  static final String NAME = "[A-Za-z]\\w*(\\.[A-Za-z]\\w*)+";
  /** Starts the keys of what the manifest gives its Instrumentation. */
  static final String META_DATA = "meta.";
  private static final Path CURRENT_USER = Paths.get("/data/system/current-user");

  final String name;
  final Map<String, String> facts = new TreeMap<>();
  final Path code, data;
  private final Path record;

  InstalledPackage(String name) throws IOException {
    this.name = name;
    code = Paths.get("/data/app", name);
    String user = Files.exists(CURRENT_USER) ? Files.readAllLines(CURRENT_USER).get(0) : "0";
    data = Paths.get(user.equals("0") ? "/data/data" : "/data/user/" + user, name);
    record = Paths.get("/data/system/packages", name);
  }

  /** Null if it is not installed. */
  static InstalledPackage find(String name) throws IOException {
    InstalledPackage found = new InstalledPackage(name);
    if (!name.matches(NAME) || !Files.exists(found.record)) return null;
    for (String line : Files.readAllLines(found.record)) found.facts.put(line.split("=")[0], line.split("=", 2)[1]);
    return found;
  }

  void save() throws IOException {
    List<String> lines = new ArrayList<>();
    for (String key : facts.keySet()) lines.add(key + "=" + facts.get(key));
    Files.createDirectories(record.getParent());
    Files.write(record, lines);
  }

  int number(String key) {
    return Integer.parseInt(facts.get(key));
  }

  boolean isGranted(String permission) {
    return Arrays.asList(facts.getOrDefault("granted", "").split(",")).contains(permission);
  }

  /** The base, then the splits. */
  String apks() {
    List<String> paths = new ArrayList<>();
    for (String file : new TreeSet<>(Arrays.asList(code.toFile().list()))) if (file.endsWith(".apk")) paths.add(code + "/" + file);
    return String.join(":", paths);
  }

  ApplicationInfo applicationInfo() {
    ApplicationInfo info = new ApplicationInfo();
    info.packageName = info.processName = name;
    info.className = facts.get("application");
    info.uid = android.os.Process.myUid();
    info.flags = ApplicationInfo.FLAG_HAS_CODE | ApplicationInfo.FLAG_INSTALLED;
    if (number("debuggable") != 0) info.flags |= ApplicationInfo.FLAG_DEBUGGABLE;
    info.minSdkVersion = number("minSdk");
    info.targetSdkVersion = number("targetSdk");
    info.sourceDir = info.publicSourceDir = code + "/base.apk";
    info.nativeLibraryDir = code + "/lib";
    info.dataDir = info.credentialProtectedDataDir = info.deviceProtectedDataDir = data.toString();
    return info;
  }

  PackageInfo packageInfo() {
    PackageInfo info = new PackageInfo();
    info.packageName = name;
    info.versionCode = number("versionCode");
    info.versionName = facts.get("versionName");
    info.applicationInfo = applicationInfo();
    return info;
  }

  InstrumentationInfo instrumentationInfo() {
    InstrumentationInfo info = new InstrumentationInfo();
    info.packageName = name;
    info.name = facts.get("runner");
    info.targetPackage = facts.get("target");
    for (String key : facts.keySet()) {
      if (!key.startsWith(META_DATA)) continue;
      if (info.metaData == null) info.metaData = new android.os.Bundle();
      info.metaData.putString(key.substring(META_DATA.length()), facts.get(key));
    }
    return info;
  }
}
