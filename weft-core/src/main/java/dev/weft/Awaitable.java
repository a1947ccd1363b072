package dev.weft;

import org.jspecify.annotations.Nullable;

/**
 * Something to wait for with {@link Weft#await(Awaitable)}. Any lock, queue or bridge to another library can be built
 * on this. An exception from any of these methods surfaces at the await. Its {@code toString} is the reason that a dump
 * gives for the wait.
 *
 * <pre>{@code
 * CompletableFuture<String> reply = new CompletableFuture<>();
 * String text = Weft.await(new Awaitable<String>() {
 *     public boolean isReady() {
 *         return reply.isDone();
 *     }
 *
 *     public void onSuspend(Handle handle) {
 *         reply.whenComplete((result, failure) -> handle.resume());
 *     }
 *
 *     public String onResume() {
 *         return reply.join();
 *     }
 *
 *     public boolean onCancel() {
 *         return true;
 *     }
 * });
 * }</pre>
 *
 * @param <T> the value of the await
 */
public interface Awaitable<T extends @Nullable Object> {
    /** Returns true if there is no need to wait, and {@link #onResume} may be called at once. */
    boolean isReady();

    /**
     * Arranges for {@code handle.resume()} to be called, from any thread, or even from this method. The coroutine's
     * stack has unwound by now.
     */
    void onSuspend(Handle handle);

    /** Gives the value of the await, or throws its failure. It runs on the coroutine's dispatcher. */
    T onResume();

    /**
     * The coroutine was cancelled while it waited. This is called at most once, on any thread, after {@link #onSuspend}
     * has returned, and may race with a call to {@code resume}.
     *
     * @return true if the wait is withdrawn and had no effect, so that the await throws {@link Cancelled}; false to go on
     *     waiting for {@code resume}
     */
    default boolean onCancel() {
        return false;
    }
}
