package dev.artrun.shims;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Never calls a key's own methods, which may be mocked. */
public final class WeakIdentityMap<V> {
  private final Map<Key, V> entries = new ConcurrentHashMap<>();
  private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

  private static final class Key extends WeakReference<Object> {
    private final int hash;

    Key(Object object, ReferenceQueue<Object> queue) {
      super(object, queue);
      hash = System.identityHashCode(object);
    }

    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public boolean equals(Object other) {
      return this == other || (other instanceof Key && get() != null && get() == ((Key) other).get());
    }
  }

  public V get(Object key) {
    return entries.isEmpty() ? null : entries.get(new Key(key, null));
  }

  public void put(Object key, V value) {
    for (Object gone; (gone = collected.poll()) != null; ) entries.remove(gone);
    entries.put(new Key(key, collected), value);
  }

  public void remove(Object key) {
    entries.remove(new Key(key, null));
  }

  public void clear() {
    entries.clear();
  }
}
