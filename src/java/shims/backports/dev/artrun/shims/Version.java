package dev.artrun.shims;

/** In the place of Runtime.Version, for JUnit 6's conditions. */
public final class Version {
  /** JUnit's value for an unknown Java, which is what JUnit 5 makes of Android. */
  public int feature() {
    return -1;
  }
}
