package dev.weft;

/**
 * Thrown at a suspension point to unwind a coroutine that was cancelled or closed, so that its {@code finally} blocks
 * run. It is an {@link Error} so that {@code catch (Exception e)} cannot swallow it; code that catches it should throw
 * it again.
 *
 * <p>It has no stack trace. Whoever absorbs one reports the exceptions that were suppressed on it.
 */
public final class Cancelled extends Error {
    private static final long serialVersionUID = 1;

    Cancelled() {
        this("Cancelled");
    }

    Cancelled(String message) {
        super(message, null, true, false);
    }
}
