package dev.artrun.bench;

/** A mistake of the user's, with what to do about it. */
final class Refusal extends Exception {
  private static final long serialVersionUID = 1L;

  final String hint;

  Refusal(String message, String hint) {
    super(message);
    this.hint = hint;
  }
}
