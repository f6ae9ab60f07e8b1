import java.io.IOException;
import java.nio.file.*;
import java.util.*;
import org.objectweb.asm.*;

/** The methods that dx must optimise: ART's verifier cannot follow the locks of its plain output. */
final class LockingMethods {
  /** A temporary file in the form of dx's --optimize-list. */
  static Path list(Collection<byte[]> classes) throws IOException {
    Set<String> methods = new TreeSet<>();
    for (byte[] classFile : classes) {
      ClassReader reader = new ClassReader(classFile);
      reader.accept(new ClassVisitor(Opcodes.ASM9) {
        @Override public MethodVisitor visitMethod(int access, String name, String type, String signature, String[] thrown) {
          String method = "L" + reader.getClassName() + ";." + name;
          if ((access & Opcodes.ACC_SYNCHRONIZED) != 0) methods.add(method);
          return new MethodVisitor(Opcodes.ASM9) {
            @Override public void visitInsn(int opcode) {
              if (opcode == Opcodes.MONITORENTER) methods.add(method);
            }
          };
        }
      }, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    }
    Path file = Files.createTempFile("locking", ".txt");
    file.toFile().deleteOnExit();
    return Files.write(file, methods);
  }
}
