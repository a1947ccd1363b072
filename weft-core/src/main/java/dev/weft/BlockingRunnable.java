package dev.weft;

/** Plain code with no result, which may block its thread. */
@FunctionalInterface
public interface BlockingRunnable<E extends Throwable> {
    void run() throws E, InterruptedException;
}
