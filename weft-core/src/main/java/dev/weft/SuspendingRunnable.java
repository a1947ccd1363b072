package dev.weft;

/** A body with no result, which may suspend. */
@FunctionalInterface
public interface SuspendingRunnable<E extends Throwable> {
    @Suspends
    void run() throws E;
}
