package dev.artrun.runner;

import java.lang.reflect.Method;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.LockSupport;

/** The locks that a thread waits for and holds, in the words of an ANR trace. Says nothing where the VM hides them. */
final class Locks {
  private Locks() {}

  /** For a lock of java.util.concurrent, which knows its owner. */
  static void appendParked(StringBuilder text, Thread thread) {
    Object blocker = LockSupport.getBlocker(thread);
    if (!(blocker instanceof AbstractOwnableSynchronizer)) return;
    try {
      Method getOwner = AbstractOwnableSynchronizer.class.getDeclaredMethod("getExclusiveOwnerThread");
      getOwner.setAccessible(true);
      Thread owner = (Thread) getOwner.invoke(blocker);
      if (owner != null) append(text, "parking to wait for", blocker, " held by thread " + owner.getId());
    } catch (ReflectiveOperationException | RuntimeException hidden) {
      // The frames still show the wait.
    }
  }

  /** For synchronized blocks and methods, which ART tells of since Android 9. */
  static void appendMonitors(StringBuilder text, Thread thread) {
    try {
      Method annotated = Class.forName("dalvik.system.VMStack").getMethod("getAnnotatedThreadStackTrace", Thread.class);
      Object[] frames = (Object[]) annotated.invoke(null, thread);
      if (frames == null || frames.length == 0) return;
      Object awaited = frames[0].getClass().getMethod("getBlockedOn").invoke(frames[0]);
      if (awaited != null && thread.getState() == Thread.State.BLOCKED) append(text, "waiting to lock", awaited, "");
      Method getHeld = frames[0].getClass().getMethod("getHeldLocks");
      Object last = null;
      for (Object frame : frames) {
        Object[] held = (Object[]) getHeld.invoke(frame);
        for (Object lock : held == null ? new Object[0] : held) {
          // Object.wait lets go of its lock.
          if (lock != null && lock != awaited && lock != last) append(text, "locked", lock, "");
          last = lock;
        }
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError hidden) {
      // The state still says BLOCKED.
    }
  }

  private static void append(StringBuilder text, String verb, Object lock, String holder) {
    String name = lock instanceof Class ? "java.lang.Class<" + ((Class<?>) lock).getName() + ">" : lock.getClass().getName();
    text.append("\t- ").append(verb).append(" <0x").append(Integer.toHexString(System.identityHashCode(lock)));
    text.append("> (a ").append(name).append(')').append(holder).append('\n');
  }
}
