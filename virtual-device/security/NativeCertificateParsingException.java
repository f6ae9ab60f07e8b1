package com.android.org.conscrypt;

/** Thrown by Conscrypt's native half, whose file has no room for the name of the class that this extends. */
final class NativeCertificateParsingException extends OpenSSLX509CertificateFactory.ParsingException {
  NativeCertificateParsingException(String message) { super(message); }
}
