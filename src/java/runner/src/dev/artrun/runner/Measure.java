package dev.artrun.runner;

import java.util.List;

/** Something that a VM records for the host, in files. Any thread may call it. */
abstract class Measure {
  /** The tests of this class are next. */
  void classStarts(String className) throws Exception {}

  void testStarts() throws Exception {}

  void failed(List<Throwable> thrown) throws Exception {}

  /** What has been recorded so far must outlive a crash. */
  void checkpoint() throws Exception {}

  /** A program's main thread is about to end. */
  void threadEnds() throws Exception {}

  /** The VM is about to end. This may come more than once. */
  void finish() throws Exception {}
}
