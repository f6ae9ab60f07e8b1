package dev.artrun.runner;

import java.io.File;
import java.io.IOException;
import java.util.concurrent.Semaphore;

/** The frames that the runner sends. docs/protocol.md describes them, and the host's wire/frames.ts reads them. */
public final class Events {
  static final int STDOUT = 0;
  static final int STDERR = 1;
  public static final int CONSOLE = 2;

  private static final int READY = 1;
  private static final int JOB_STARTED = 2;
  private static final int JOB_FINISHED = 3;
  private static final int NEXT_TEST = 4;
  private static final int PASSED = 5;
  private static final int DONE = 6;
  private static final int CLOCK = 7;
  private static final int STARTED = 8;
  private static final int FINISHED = 9;
  private static final int PASSED_OVER = 10;
  private static final int WINDOW_ENDED = 11;
  private static final int BLOCKED = 12;
  private static final int CLASS_PROBLEM = 13;
  /** One type for each stream. */
  private static final int OUTPUT = 14;
  private static final int OUTPUT_CUT = 17;
  private static final int THREADS = 18;
  private static final int EXITING = 19;
  private static final int ABORTED = 20;
  private static final int RETIRING = 21;
  private static final int TURN = 22;
  /** The tests of a spec job are not numbered. */
  private static final int SPEC_TEST = 0;

  /** Java code cannot reach a file descriptor in less, so a quicker test is spared the look at native output. */
  private static final long QUICK_TEST_NANOS = 20_000;
  private static final int MAX_OUTPUT_FRAME = 32 * 1024;

  private final Journal journal;
  private final NativeOutput stdout;
  private final NativeOutput stderr;
  private final long origin = System.nanoTime();
  private final Semaphore permissionToGoOn = new Semaphore(0);
  private long lastBoundary;
  private int openNodes;
  private Job job;
  private long sentBeforeGap = -1;
  private boolean hasNativeCode;
  private boolean stopsAtFailure;
  private boolean isDone;

  Events(Journal journal, File folder) throws IOException {
    this.journal = journal;
    stdout = new NativeOutput(new File(folder, "stdout"), STDOUT, journal);
    stderr = new NativeOutput(new File(folder, "stderr"), STDERR, journal);
  }

  synchronized void ready() {
    boundary(READY);
  }

  /** Ties the frames' times to the log's clock. */
  void clock() {
    send(CLOCK, new Payload().text(Long.toString(WallClock.microsAt(origin))));
  }

  /** The frames that follow are this job's. It starts, unless it has already. */
  public void turnTo(Job next) {
    if (next == job) return;
    Measures.enter(next.text("name"));
    synchronized (this) {
      job = next;
      sendBoundary(TURN, new Payload().number(job.number));
      if (job.hasStarted) return;
      job.hasStarted = true;
      hasNativeCode = job.has("hasNativeCode");
      stopsAtFailure = job.has("stopAtFailure");
      openNodes = 0;
      boundary(JOB_STARTED);
    }
  }

  public void jobFinished() {
    Measures.checkpoint();
    synchronized (this) {
      boundary(JOB_FINISHED);
    }
  }

  /** The next test of a spec job starts. If one was running, it has passed. */
  void nextTest() {
    Measures.nextTest();
    synchronized (this) {
      boundary(NEXT_TEST);
    }
  }

  /** Returns the node's number, by which it is finished. An engine may do that in any order. */
  public int started(TestName node, Selection selection) {
    if (node.isTest() && selection != null && selection.isBarred(node)) block(node);
    Measures.enter(node.className);
    Payload payload = describe(node, selection);
    synchronized (this) {
      sendBoundary(STARTED, payload);
      // A host that last saw the gap between two classes allows for a slow start, and would miss a freeze for as long.
      if (openNodes++ == 0 && journal.sent() != sentBeforeGap) journal.flush();
      return ++job.nodes;
    }
  }

  public void finished(int number, Outcome outcome) {
    boolean isHeapKeptFull = outcome.isFailure() && Reserve.isHeapKeptFull();
    if (isHeapKeptFull) send(RETIRING, new Payload());
    Payload payload = outcome.writeTo(new Payload().number(number));
    synchronized (this) {
      if (number != SPEC_TEST && --openNodes == 0) sentBeforeGap = journal.sent();
      sendBoundary(FINISHED, payload);
    }
    // Every later test would fail for want of memory, through no fault of its own.
    if (isHeapKeptFull) halt();
    awaitHostAfter(outcome);
  }

  /** The running test of a spec job has ended, and no other starts at once. */
  void specTestFinished(Outcome outcome) {
    if (outcome != Outcome.PASSED) {
      finished(SPEC_TEST, outcome);
      return;
    }
    synchronized (this) {
      boundary(PASSED);
    }
  }

  /** JUnit will not start this test, since something around it failed or was skipped. */
  public void passedOver(TestName test, Selection selection, Outcome outcome) {
    if (!selection.isWanted(test)) return;
    sendBoundary(PASSED_OVER, outcome.writeTo(describe(test, selection)));
    awaitHostAfter(outcome);
  }

  /** A class failed or was skipped outside any scope of its own. */
  public void classProblem(String className, Outcome outcome) {
    sendBoundary(CLASS_PROBLEM, outcome.writeTo(describe(TestName.ofClass(className), null)));
    awaitHostAfter(outcome);
  }

  /** The last of the cases that JUnit was asked for starts, so more may follow it. */
  public void windowEnded() {
    send(WINDOW_ENDED, new Payload());
  }

  /** JUnit is about to run a test that has ended a VM before, and only ending this one can stop it. */
  private void block(TestName test) {
    sendBoundary(BLOCKED, new Payload().text(test.method + test.indexes));
    halt();
  }

  /** Ends the VM with nothing to report. */
  void retire() {
    send(RETIRING, new Payload());
    halt();
  }

  private void halt() {
    Measures.finish();
    flush();
    Runtime.getRuntime().halt(Main.RUNNER_FAILED);
  }

  private static Payload describe(TestName node, Selection selection) {
    return node.writeTo(new Payload(), selection);
  }

  public synchronized void output(int stream, byte[] bytes, int offset, int length) {
    for (int done = 0; done < length; done += MAX_OUTPUT_FRAME) {
      frame(OUTPUT + stream, bytes, offset + done, Math.min(MAX_OUTPUT_FRAME, length - done));
    }
  }

  void outputCut(int stream, long bytes) {
    send(OUTPUT_CUT, new Payload().number(stream).text(Long.toString(bytes)));
  }

  void threads(String dump) {
    send(THREADS, new Payload().text(dump));
    flush();
  }

  void exiting(String callerStack) {
    send(EXITING, new Payload().text(callerStack));
    flush();
  }

  /** Ends the VM for an error that has ended JUnit. The host blames what was running, and resumes in a new one. */
  void abort(Throwable error) {
    Reserve.releaseFor(error);
    sendBoundary(ABORTED, Outcome.failed(error).writeTo(new Payload()));
    halt();
  }

  synchronized void done() {
    isDone = true;
    boundary(DONE);
    journal.flush();
  }

  synchronized boolean isDone() {
    return isDone;
  }

  synchronized void flush() {
    stdout.forward(this, NativeOutput.MAX_BYTES_IN_TEST);
    stderr.forward(this, NativeOutput.MAX_BYTES_IN_TEST);
    journal.flush();
  }

  /** Under --fail-fast the host either ends the VM now, or lets it go on because the failure was only a replay's. */
  private void awaitHostAfter(Outcome outcome) {
    if (!stopsAtFailure || !outcome.isFailure()) return;
    Measures.checkpoint();
    flush();
    permissionToGoOn.acquireUninterruptibly();
  }

  void goOn() {
    permissionToGoOn.release();
  }

  private void boundary(int type) {
    long now = System.nanoTime() - origin;
    if (hasNativeCode || now - lastBoundary > QUICK_TEST_NANOS) {
      forwardNativeOutput();
      now = System.nanoTime() - origin;
    }
    lastBoundary = now;
    journal.append(now / 1000 << 16 | type);
  }

  private synchronized void sendBoundary(int type, Payload payload) {
    forwardNativeOutput();
    send(type, payload);
  }

  private synchronized void send(int type, Payload payload) {
    frame(type, payload.array(), 0, payload.size());
  }

  private void frame(int type, byte[] bytes, int offset, int length) {
    journal.appendFrame((System.nanoTime() - origin) / 1000 << 16 | type, bytes, offset, length);
  }

  private void forwardNativeOutput() {
    stdout.forward(this, NativeOutput.MAX_BYTES_BETWEEN_TESTS);
    stderr.forward(this, NativeOutput.MAX_BYTES_BETWEEN_TESTS);
  }
}
