package dev.artrun.help;

/** As in java.lang.reflect. */
public interface AnnotatedTypeVariable extends AnnotatedType {
  AnnotatedType[] getAnnotatedBounds();
}
