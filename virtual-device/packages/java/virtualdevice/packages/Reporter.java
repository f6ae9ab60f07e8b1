package virtualdevice.packages;

import android.app.IInstrumentationWatcher;
import android.content.ComponentName;
import android.os.Bundle;
import android.os.Process;
import java.io.*;
import java.util.TreeSet;

/** Prints an Instrumentation's bundles as Android 11's am instrument -r does, on the descriptor that am hands down. */
final class Reporter extends IInstrumentationWatcher.Stub {
  private static final int DESCRIPTOR = 3;

  private final File finished;
  private final PrintStream out;

  Reporter(File finished) {
    this.finished = finished;
    FileDescriptor descriptor = new FileDescriptor();
    descriptor.setInt$(DESCRIPTOR);
    out = new PrintStream(new FileOutputStream(descriptor));
  }

  @Override public synchronized void instrumentationStatus(ComponentName name, int code, Bundle values) {
    print("STATUS", values, "STATUS_CODE", code);
  }

  /** Android then stops the app by force. */
  @Override public synchronized void instrumentationFinished(ComponentName name, int code, Bundle values) {
    print("RESULT", values, "CODE", code);
    try {
      finished.createNewFile();
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
    Process.sendSignalQuiet(Process.myPid(), Process.SIGNAL_KILL);
  }

  private void print(String kind, Bundle values, String codeKind, int code) {
    StringBuilder text = new StringBuilder();
    for (String key : new TreeSet<>((values == null ? Bundle.EMPTY : values).keySet())) {
      text.append("INSTRUMENTATION_" + kind + ": " + key + "=" + values.get(key) + "\n");
    }
    out.print(text + "INSTRUMENTATION_" + codeKind + ": " + code + "\n");
  }
}
