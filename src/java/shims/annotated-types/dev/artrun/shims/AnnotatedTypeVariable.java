package dev.artrun.shims;

/** As in java.lang.reflect. */
public interface AnnotatedTypeVariable extends AnnotatedType {
  AnnotatedType[] getAnnotatedBounds();
}
