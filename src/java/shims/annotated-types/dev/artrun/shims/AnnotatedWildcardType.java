package dev.artrun.shims;

/** As in java.lang.reflect. */
public interface AnnotatedWildcardType extends AnnotatedType {
  AnnotatedType[] getAnnotatedLowerBounds();

  AnnotatedType[] getAnnotatedUpperBounds();
}
