package dev.weft.console.web;

/** Ends a request with an HTTP status, and a message for the operator. */
final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int status;

    Refused(int status, String message) {
        super(message);
        this.status = status;
    }
}
