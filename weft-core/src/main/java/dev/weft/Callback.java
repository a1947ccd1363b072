package dev.weft;

import org.jspecify.annotations.Nullable;

/**
 * Ends a {@link Weft#suspend}, from any thread. The first of {@link #resume}, {@link #fail} and cancellation decides
 * the outcome.
 *
 * <pre>{@code
 * ScheduledExecutorService timers = Executors.newSingleThreadScheduledExecutor();
 * String word = Weft.suspend(callback -> {
 *     Future<?> timer = timers.schedule(() -> callback.resume("ring"), 1, TimeUnit.SECONDS);
 *     callback.onCancel(() -> timer.cancel(false));
 * });
 * }</pre>
 *
 * @param <T> the value that the coroutine waits for
 */
public interface Callback<T extends @Nullable Object> {
    /** Starts an operation that will end by calling the callback. */
    @FunctionalInterface
    interface Starter<T extends @Nullable Object, E extends Throwable> {
        void start(Callback<T> callback) throws E;
    }

    /** Delivers a value. Returns false if the outcome was decided already; the value is then the caller's to release. */
    boolean resume(T value);

    /** Delivers a failure. Returns false if the outcome was decided already. */
    boolean fail(Throwable failure);

    /**
     * Sets what to run if the wait is cancelled, or at once if it has been. The action may run on any thread, and should
     * be brief: the coroutine waits for it, and so may whoever cancels. It never holds up a timer.
     */
    void onCancel(Runnable action);
}
