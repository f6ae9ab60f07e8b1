package virtualdevice.packages;

import android.os.Build;
import android.os.FileUtils;
import android.util.apk.*;
import java.io.IOException;
import java.nio.file.*;
import java.security.cert.Certificate;
import java.util.*;
import java.util.zip.*;
import libcore.io.Streams;

/** pm install. The signature is checked by the framework's own verifiers for schemes 2 and 3. Every debug build has one. */
public final class Install {
  private static final String BASE = "base.apk", BYPASS = "--bypass-low-target-sdk-block";
  private static final String LIBRARY = "lib/" + Build.SUPPORTED_ABIS[0] + "/[^/]+\\.so";

  private static final class Refusal extends Exception {
    Refusal(String message) { super(message); }
  }

  /** The options, then the APKs of one package. With --check-options first, there are none. */
  public static void main(String[] words) throws Exception {
    Map<String, String> options = new HashMap<>();
    List<String> paths = new ArrayList<>();
    for (Iterator<String> rest = Arrays.asList(words).iterator(); rest.hasNext(); ) {
      String word = rest.next();
      if (!word.startsWith("-")) paths.add(word);
      else if (word.matches("--(abi|user)|-i")) options.put(word, rest.next());
      else if (isFlag(word)) options.put(word, "");
      else {
        System.err.println("Exception occurred while executing 'install':\njava.lang.IllegalArgumentException: Unknown option " + word);
        System.exit(255);
      }
    }
    if (options.containsKey("--check-options")) return;
    try {
      awaitVerifier();
      install(partsOf(paths), options);
      System.out.println("Success");
    } catch (Refusal refusal) {
      System.out.println("Failure [" + refusal.getMessage() + "]");
      System.exit(1);
    }
  }

  private static boolean isFlag(String word) {
    return word.matches("-[rtdg]|--check-options|--full|--dont-kill")
        || word.equals("--force-queryable") && Build.VERSION.SDK_INT >= 30
        || word.equals(BYPASS) && Build.VERSION.SDK_INT >= 34;
  }

  /** Plays Play Protect, whose question is on the screen for as long as this file is there. */
  private static void awaitVerifier() throws InterruptedException {
    while (Files.exists(Paths.get("/data/system/verifier-asks"))) Thread.sleep(100);
  }

  /** The path for each file name that the package's folder is to have. A base and its splits have to match. */
  private static Map<String, String> partsOf(List<String> paths) throws Exception {
    Map<String, String> parts = new TreeMap<>();
    Set<String> identities = new HashSet<>();
    for (String path : paths) {
      Manifest manifest = manifestOf(path);
      String split = manifest.get("manifest", "split", null);
      if (parts.put(split == null ? BASE : "split_" + split.replace('/', '_') + ".apk", path) != null) {
        throw new Refusal("INSTALL_FAILED_INVALID_APK: Split " + split + " was defined multiple times");
      }
      identities.add(manifest.get("manifest", "package", "") + " " + manifest.get("manifest", "versionCode", "0") + " " + signerOf(path));
    }
    if (identities.size() > 1) throw new Refusal("INSTALL_FAILED_INVALID_APK: package, version code or signatures are inconsistent");
    if (!parts.containsKey(BASE)) throw new Refusal("INSTALL_FAILED_INVALID_APK: Full install must include a base package");
    return parts;
  }

  private static void install(Map<String, String> parts, Map<String, String> options) throws Exception {
    Manifest manifest = manifestOf(parts.get(BASE));
    InstalledPackage added = describe(manifest);
    if (added.number("minSdk") > Build.VERSION.SDK_INT) {
      throw new Refusal("INSTALL_FAILED_OLDER_SDK: Requires newer sdk version #" + added.number("minSdk")
          + " (current version is #" + Build.VERSION.SDK_INT + ")");
    }
    boolean isTestOnly = !manifest.get("application", "testOnly", "0").equals("0");
    if (isTestOnly && !options.containsKey("-t")) throw new Refusal("INSTALL_FAILED_TEST_ONLY: installPackageLI");
    int oldestTarget = Build.VERSION.SDK_INT >= 35 ? 24 : Build.VERSION.SDK_INT == 34 ? 23 : 0;
    if (added.number("targetSdk") < oldestTarget && !isTestOnly && !options.containsKey(BYPASS)) {
      throw new Refusal("INSTALL_FAILED_DEPRECATED_SDK_VERSION: App package must target at least SDK version " + oldestTarget
          + ", but found " + added.number("targetSdk"));
    }
    added.facts.put("signer", signerOf(parts.get(BASE)));
    added.facts.put("users", options.getOrDefault("--user", "all"));
    if (options.containsKey("-g")) added.facts.put("granted", String.join(",", manifest.all("uses-permission", "name")));
    if (options.containsKey("--force-queryable")) added.facts.put("queryable", "1");
    InstalledPackage present = InstalledPackage.find(added.name);
    if (present != null) {
      if (present.number("versionCode") > added.number("versionCode") && !options.containsKey("-d")) {
        throw new Refusal("INSTALL_FAILED_VERSION_DOWNGRADE");
      }
      if (!present.facts.get("signer").equals(added.facts.get("signer"))) {
        throw new Refusal("INSTALL_FAILED_UPDATE_INCOMPATIBLE: Package " + added.name
            + " signatures do not match previously installed version; ignoring!");
      }
      String users = present.facts.get("users");
      if (options.containsKey("--user")) added.facts.put("users", users.equals("all") ? users : users + "," + options.get("--user"));
      new ProcessBuilder("/system/bin/am", "force-stop", added.name).start().waitFor();
    }
    FileUtils.deleteContents(added.code.toFile());
    for (String name : parts.keySet()) copyCode(parts.get(name), added.code, name);
    Files.createDirectories(added.data);
    added.save();
  }

  private static Manifest manifestOf(String path) throws Refusal {
    try (ZipFile apk = new ZipFile(path)) {
      return new Manifest(Streams.readFully(apk.getInputStream(apk.getEntry("AndroidManifest.xml"))));
    } catch (IOException | RuntimeException error) {
      throw new Refusal("INSTALL_PARSE_FAILED_NOT_APK: Failed to parse " + path);
    }
  }

  private static InstalledPackage describe(Manifest manifest) throws Refusal, IOException {
    String name = manifest.get("manifest", "package", "");
    if (!name.matches(InstalledPackage.NAME)) throw new Refusal("INSTALL_PARSE_FAILED_BAD_PACKAGE_NAME: " + name);
    InstalledPackage described = new InstalledPackage(name);
    Map<String, String> facts = described.facts;
    facts.put("versionCode", manifest.get("manifest", "versionCode", "0"));
    facts.put("versionName", manifest.get("manifest", "versionName", null));
    facts.put("minSdk", manifest.get("uses-sdk", "minSdkVersion", "1"));
    facts.put("targetSdk", manifest.get("uses-sdk", "targetSdkVersion", facts.get("minSdk")));
    facts.put("debuggable", manifest.get("application", "debuggable", "0"));
    facts.put("application", className(name, manifest.get("application", "name", null)));
    facts.put("runner", className(name, manifest.get("instrumentation", "name", null)));
    facts.put("target", manifest.get("instrumentation", "targetPackage", null));
    List<String> keys = manifest.all("instrumentation/meta-data", "name"), values = manifest.all("instrumentation/meta-data", "value");
    for (int index = 0; index < keys.size(); index++) facts.put(InstalledPackage.META_DATA + keys.get(index), values.get(index));
    facts.values().removeAll(Collections.singleton(null));
    return described;
  }

  private static String className(String packageName, String name) {
    if (name == null || name.indexOf('.') > 0) return name;
    return packageName + (name.startsWith(".") ? "" : ".") + name;
  }

  private static String signerOf(String path) throws Exception {
    try {
      Certificate[] chain = ApkSignatureSchemeV3Verifier.hasSignature(path)
          ? ApkSignatureSchemeV3Verifier.verify(path).certs
          : ApkSignatureSchemeV2Verifier.verify(path)[0];
      return Base64.getEncoder().encodeToString(chain[0].getEncoded());
    } catch (SignatureNotFoundException | SecurityException error) {
      throw new Refusal("INSTALL_PARSE_FAILED_NO_CERTIFICATES: Failed to collect certificates from " + path + ": " + error.getMessage());
    }
  }

  private static void copyCode(String path, Path folder, String name) throws IOException {
    Path libraries = Files.createDirectories(folder.resolve("lib"));
    Files.copy(Paths.get(path), folder.resolve(name));
    try (ZipFile apk = new ZipFile(path)) {
      for (ZipEntry entry : Collections.list(apk.entries())) {
        if (!entry.getName().matches(LIBRARY)) continue;
        Files.copy(apk.getInputStream(entry), libraries.resolve(Paths.get(entry.getName()).getFileName()));
      }
    }
  }
}
