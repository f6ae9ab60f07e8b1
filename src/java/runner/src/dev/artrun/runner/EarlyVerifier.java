package dev.artrun.runner;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Verifies classes on every core before the first test, where ART would verify each on the tests' thread. Only
 * initialising a class verifies it, so the host names none that has a static initialiser.
 */
final class EarlyVerifier implements Runnable {
  private static final int MAX_THREADS = 8;

  private final String[] classNames;
  private final AtomicInteger next = new AtomicInteger();
  private volatile Throwable failure;

  private EarlyVerifier(String[] classNames) {
    this.classNames = classNames;
  }

  /** ART gives a broken class's own error only once. So this throws, and the host starts over without this step. */
  static void verify(String[] classNames) throws Throwable {
    int threads = Math.min(Math.min(Runtime.getRuntime().availableProcessors(), MAX_THREADS), classNames.length);
    if (threads < 2) return;
    EarlyVerifier verifier = new EarlyVerifier(classNames);
    Thread[] helpers = new Thread[threads - 1];
    for (int index = 0; index < helpers.length; index++) {
      helpers[index] = new Thread(verifier, "artrun-verifier");
      helpers[index].start();
    }
    verifier.run();
    for (Thread helper : helpers) helper.join();
    if (verifier.failure != null) throw verifier.failure;
  }

  @Override
  public void run() {
    try {
      for (int index; failure == null && (index = next.getAndIncrement()) < classNames.length; ) {
        Class.forName(classNames[index], true, EarlyVerifier.class.getClassLoader());
      }
    } catch (Throwable error) {
      failure = error;
    }
  }
}
