package workload;

import workload.render.Scene;
import workload.script.Samples;

/** An ordinary Java program, which knows nothing of WebAssembly. It prints the same on every run and every VM. */
public final class Workload {
  private Workload() {}

  public static void main(String[] args) {
    System.out.print(report());
  }

  public static String report() {
    StringBuilder out = new StringBuilder();
    Samples.run(out.append("# Scripts\n"));
    Scene.sample().draw(out.append("# Ray tracer\n"), 48, 20);
    Ledger.summarize(out.append("# Ledger\n"), 120);
    String text = out.toString();
    Huffman.roundTrip(out.append("# Huffman\n"), text);
    return out.toString();
  }
}
