package dev.weft.test;

/** A simulation took more real time than it was allowed. The message holds a dump of its tasks. */
public final class TimeLimitException extends RuntimeException {
    private static final long serialVersionUID = 1;

    TimeLimitException(String message) {
        super(message);
    }
}
