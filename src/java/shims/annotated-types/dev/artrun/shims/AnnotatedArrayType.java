package dev.artrun.shims;

/** As in java.lang.reflect. */
public interface AnnotatedArrayType extends AnnotatedType {
  AnnotatedType getAnnotatedGenericComponentType();
}
