package dev.weft;

/** Runs bodies under a plain frame. */
final class Plain {
    private Plain() {}

    @Blocking
    static <E extends Throwable> void run(SuspendingRunnable<E> body) throws E {
        body.run();
    }

    @Blocking
    static <T, E extends Throwable> T get(SuspendingSupplier<T, E> body) throws E {
        return body.get();
    }
}
