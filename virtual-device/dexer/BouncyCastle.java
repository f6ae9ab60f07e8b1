import java.io.IOException;
import java.nio.file.*;
import java.util.*;
import java.util.zip.*;
import org.objectweb.asm.*;
import org.objectweb.asm.commons.*;

/**
 * usage: BouncyCastle UPSTREAM_JAR OUTPUT_JAR
 *
 * <p>Cuts Bouncy Castle down to the families of algorithms that Android 11 keeps, under Android's package name. The
 * provider skips a family whose class is missing.
 */
public final class BouncyCastle {
  private static final String PROVIDER = "org/bouncycastle/jce/provider/BouncyCastleProvider";
  private static final String FAMILIES = "org/bouncycastle/jcajce/provider/("
      + "digest/(MD5|SHA1|SHA224|SHA256|SHA384|SHA512)"
      + "|symmetric/(PBEPBKDF2|PBEPKCS12|AES|ARC4|Blowfish|DES|DESede|RC2|Twofish)"
      + "|asymmetric/(X509|DSA|DH|EC|RSA)"
      + "|keystore/(BC|PKCS12))(\\$.*)?";
  /** The provider finds these families' services by name. */
  private static final String SERVICES = "org/bouncycastle/jcajce/provider/(asymmetric/(x509|dsa|dh|ec|rsa)|keystore/(bc|pkcs12))/.*"
      + "|org/bouncycastle/jce/provider/(PKIXCertPath(Validator|Builder)Spi|CertStoreCollectionSpi)";

  public static void main(String[] arguments) throws IOException {
    try (ZipFile upstream = new ZipFile(arguments[0]);
        ZipOutputStream output = new ZipOutputStream(Files.newOutputStream(Path.of(arguments[1])))) {
      Set<String> seen = new HashSet<>();
      Deque<String> pending = new ArrayDeque<>();
      Remapper relocation = new Remapper() {
        @Override public String map(String name) {
          if (!name.startsWith("org/bouncycastle/")) return name;
          // Android refuses to give out BC's copy of what Conscrypt has, so BC must take any provider's.
          name = name.replace("/BCJcaJceHelper", "/DefaultJcaJceHelper");
          if (seen.add(name)) pending.add(name);
          return "com/android/" + name;
        }

        @Override public Object mapValue(Object value) {
          boolean isClassName = value instanceof String text && text.startsWith("org.bouncycastle.");
          return isClassName ? "com.android." + value : super.mapValue(value);
        }
      };
      relocation.map(PROVIDER);
      upstream.stream()
          .map(entry -> entry.getName().replaceFirst("\\.class$", ""))
          .filter(name -> name.matches(FAMILIES) || name.matches(SERVICES))
          .forEach(relocation::map);
      while (!pending.isEmpty()) {
        String name = pending.remove();
        ZipEntry entry = upstream.getEntry(name + ".class");
        if (entry == null) continue;
        ClassWriter relocated = new ClassWriter(0);
        new ClassReader(upstream.getInputStream(entry)).accept(new ClassRemapper(relocated, relocation), 0);
        output.putNextEntry(new ZipEntry("com/android/" + entry.getName()));
        output.write(relocated.toByteArray());
      }
    }
  }
}
