package dev.artrun.shims;

/** As in java.lang.reflect. */
public interface AnnotatedParameterizedType extends AnnotatedType {
  AnnotatedType[] getAnnotatedActualTypeArguments();
}
