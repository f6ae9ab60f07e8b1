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
  private static final String LIBRARY = "lib/" + Build.SUPPORTED_ABIS[0] + "/[^/]+\\.so";

  private static final class Refusal extends Exception {
    Refusal(String message) { super(message); }
  }

  public static void main(String[] words) throws Exception {
    try {
      install(words[words.length - 1], Arrays.asList(words));
      System.out.println("Success");
    } catch (Refusal refusal) {
      System.out.println("Failure [" + refusal.getMessage() + "]");
      System.exit(1);
    }
  }

  private static void install(String path, List<String> options) throws Exception {
    Manifest manifest = manifestOf(path);
    InstalledPackage added = describe(manifest);
    if (added.number("minSdk") > Build.VERSION.SDK_INT) {
      throw new Refusal("INSTALL_FAILED_OLDER_SDK: Requires newer sdk version #" + added.number("minSdk")
          + " (current version is #" + Build.VERSION.SDK_INT + ")");
    }
    if (!manifest.get("application", "testOnly", "0").equals("0") && !options.contains("-t")) {
      throw new Refusal("INSTALL_FAILED_TEST_ONLY: installPackageLI");
    }
    added.facts.put("signer", signerOf(path));
    InstalledPackage present = InstalledPackage.find(added.name);
    if (present != null) {
      if (present.number("versionCode") > added.number("versionCode") && !options.contains("-d")) {
        throw new Refusal("INSTALL_FAILED_VERSION_DOWNGRADE");
      }
      if (!present.facts.get("signer").equals(added.facts.get("signer"))) {
        throw new Refusal("INSTALL_FAILED_UPDATE_INCOMPATIBLE: Package " + added.name
            + " signatures do not match previously installed version; ignoring!");
      }
      new ProcessBuilder("/system/bin/am", "force-stop", added.name).start().waitFor();
    }
    copyCode(path, added.code);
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

  private static InstalledPackage describe(Manifest manifest) throws Refusal {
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

  private static void copyCode(String path, Path folder) throws IOException {
    FileUtils.deleteContents(folder.toFile());
    Path libraries = Files.createDirectories(folder.resolve("lib"));
    Files.copy(Paths.get(path), folder.resolve("base.apk"));
    try (ZipFile apk = new ZipFile(path)) {
      for (ZipEntry entry : Collections.list(apk.entries())) {
        if (!entry.getName().matches(LIBRARY)) continue;
        Files.copy(apk.getInputStream(entry), libraries.resolve(Paths.get(entry.getName()).getFileName()));
      }
    }
  }
}
