package dev.artrun.shims;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Type;

/** As in java.lang.reflect. */
public interface AnnotatedType extends AnnotatedElement {
  Type getType();
}
