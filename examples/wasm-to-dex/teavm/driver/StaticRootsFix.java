import org.teavm.model.BasicBlock;
import org.teavm.model.ClassHolder;
import org.teavm.model.ClassHolderTransformer;
import org.teavm.model.ClassHolderTransformerContext;
import org.teavm.model.Instruction;
import org.teavm.model.MethodHolder;
import org.teavm.model.instructions.IntegerConstantInstruction;
import org.teavm.model.instructions.InvokeInstruction;

/**
 * Mends TeaVM's garbage collector. The table of static fields starts with a count of 8 bytes, but the collector skips only
 * an address's 4. So it misses the last field and frees an object that is in use, on any WebAssembly engine.
 */
public final class StaticRootsFix implements ClassHolderTransformer {
  @Override
  public void transformClass(ClassHolder type, ClassHolderTransformerContext context) {
    if (!type.getName().equals("org.teavm.runtime.GC")) return;
    for (MethodHolder method : type.getMethods()) {
      if (!method.hasProgram() || firstCall(method, "getStaticGCRoots") == null) continue;
      InvokeInstruction addressSize = firstCall(method, "sizeOf");
      IntegerConstantInstruction countSize = new IntegerConstantInstruction();
      countSize.setConstant(Long.BYTES);
      countSize.setReceiver(addressSize.getReceiver());
      addressSize.replace(countSize);
    }
  }

  private static InvokeInstruction firstCall(MethodHolder method, String name) {
    for (BasicBlock block : method.getProgram().getBasicBlocks()) {
      for (Instruction instruction : block) {
        if (!(instruction instanceof InvokeInstruction)) continue;
        InvokeInstruction call = (InvokeInstruction) instruction;
        if (call.getMethod().getName().equals(name)) return call;
      }
    }
    return null;
  }
}
