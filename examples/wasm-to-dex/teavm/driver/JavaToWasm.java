import java.io.File;
import org.teavm.diagnostics.ProblemProvider;
import org.teavm.tooling.ConsoleTeaVMToolLog;
import org.teavm.tooling.TeaVMProblemRenderer;
import org.teavm.tooling.TeaVMTargetType;
import org.teavm.tooling.TeaVMTool;
import org.teavm.tooling.TeaVMToolException;
import org.teavm.vm.TeaVMOptimizationLevel;

/** usage: JavaToWasm MAIN_CLASS OUTPUT.wasm, with TeaVM and the program on the class path. */
final class JavaToWasm {
  /** Less than half of what one run of the workload allocates, so that it ends only if TeaVM's garbage collector works. */
  private static final int HEAP_BYTES = 512 << 10;

  public static void main(String[] args) throws TeaVMToolException {
    File output = new File(args[1]).getAbsoluteFile();
    TeaVMTool tool = new TeaVMTool();
    tool.setTargetType(TeaVMTargetType.WEBASSEMBLY_WASI);
    tool.setOptimizationLevel(TeaVMOptimizationLevel.ADVANCED);
    tool.setMinHeapSize(HEAP_BYTES);
    tool.setMaxHeapSize(HEAP_BYTES);
    tool.getTransformers().add(StaticRootsFix.class.getName());
    tool.setMainClass(args[0]);
    tool.setTargetDirectory(output.getParentFile());
    tool.setTargetFileName(output.getName());
    tool.generate();

    ProblemProvider problems = tool.getProblemProvider();
    if (problems.getSevereProblems().isEmpty()) return;
    TeaVMProblemRenderer.describeProblems(tool.getDependencyInfo().getCallGraph(), problems, new ConsoleTeaVMToolLog(false));
    System.exit(1);
  }
}
