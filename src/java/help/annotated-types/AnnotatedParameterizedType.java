package dev.artrun.help;

/** As in java.lang.reflect. */
public interface AnnotatedParameterizedType extends AnnotatedType {
  AnnotatedType[] getAnnotatedActualTypeArguments();
}
