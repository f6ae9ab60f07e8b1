package dev.artrun.runner;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Reads the host's commands on a thread of its own, so that they are obeyed while a test hangs. */
final class Commands extends Thread {
  private static final int JOB = 1;
  private static final int DUMP_THREADS = 2;
  private static final int GO_ON = 3;

  private final DataInputStream input;
  private final Events events;
  private final ArrayDeque<Job> jobs = new ArrayDeque<>();
  private int jobsRead;
  private boolean finished;
  private Thread tests;

  Commands(InputStream connection, Events events) {
    super("artrun-commands");
    this.input = new DataInputStream(new BufferedInputStream(connection));
    this.events = events;
    setDaemon(true);
  }

  void startReading(Thread tests) {
    this.tests = tests;
    start();
  }

  /** Waits for the next job and all that the host has sent along with it. Null once there will be no more. */
  List<Job> nextBatch() {
    Job first = nextJob();
    if (first == null) return null;
    List<Job> batch = new ArrayList<>();
    batch.add(first);
    while (first.has("batch") && batch.size() < Integer.parseInt(first.text("batch"))) batch.add(nextJob());
    return batch;
  }

  private Job nextJob() {
    synchronized (jobs) {
      if (!jobs.isEmpty() || finished) return jobs.poll();
    }
    events.flush();
    synchronized (jobs) {
      while (jobs.isEmpty() && !finished) {
        try {
          jobs.wait();
        } catch (InterruptedException leftByTest) {
          // Keep waiting.
        }
      }
      return jobs.poll();
    }
  }

  @Override
  public void run() {
    try {
      for (int command; (command = input.read()) >= 0; ) {
        if (command == DUMP_THREADS) dumpThreads();
        else if (command == GO_ON) events.goOn();
        else accept(command == JOB ? Job.read(input, jobsRead++) : null);
      }
    } catch (IOException hostIsGone) {
      // The same as the end of the input.
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }

  /** The host ends the VM once it has them. */
  private void dumpThreads() {
    String threads = ThreadDump.of(tests);
    Measures.finish();
    events.threads(threads);
  }

  private void accept(Job job) {
    synchronized (jobs) {
      if (job == null) finished = true;
      else jobs.add(job);
      jobs.notify();
    }
  }
}
