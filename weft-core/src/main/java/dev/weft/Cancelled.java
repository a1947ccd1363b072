package dev.weft;

/**
 * Thrown at a suspension point to unwind a coroutine that was cancelled or closed, so that its {@code finally} blocks
 * run. It is an {@link Error} so that {@code catch (Exception e)} cannot swallow it; code that catches it should throw
 * it again.
 *
 * <pre>{@code
 * try {
 *     Weft.sleep(Duration.ofMinutes(1));
 * } finally {
 *     // Once the task is cancelled, clean-up can wait only under a shield.
 *     Weft.shield(() -> Weft.sleep(Duration.ofMillis(1)));
 * }
 * }</pre>
 *
 * <p>It has no stack trace. Whoever absorbs one reports the exceptions that were suppressed on it.
 */
public final class Cancelled extends Error {
    private static final long serialVersionUID = 1;

    /** Weft makes these itself. To stop a task, call {@link Task#cancel}: throwing one does not cancel anything. */
    public Cancelled() {
        this("Cancelled");
    }

    /** Makes one whose message says why the coroutine is unwinding. Throwing it does not cancel anything. */
    public Cancelled(String message) {
        super(message, null, true, false);
    }
}
