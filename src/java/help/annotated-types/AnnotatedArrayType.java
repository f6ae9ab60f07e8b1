package dev.artrun.help;

/** As in java.lang.reflect. */
public interface AnnotatedArrayType extends AnnotatedType {
  AnnotatedType getAnnotatedGenericComponentType();
}
