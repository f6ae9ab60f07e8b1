package dev.artrun.shims;

import java.util.function.Supplier;

/** In the place of ServiceLoader.Provider. */
public interface Provider extends Supplier<Object> {
  default Class<?> type() {
    return get().getClass();
  }
}
