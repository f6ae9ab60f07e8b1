package org.apiguardian.api;

/**
 * Goes on the class path in front of the annotation that marks each of JUnit's own. JUnit never reads it, but meets it
 * in every search for a meta-annotation, and ART builds it anew each time, or logs that its class is missing. An
 * annotation whose class lacks one of its elements is dropped at once, and in silence.
 */
public @interface API {}
