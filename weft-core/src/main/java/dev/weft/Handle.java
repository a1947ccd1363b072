package dev.weft;

/** A suspended coroutine, as an {@link Awaitable} sees it. It is good for that one suspension. */
public interface Handle {
    /** Lets the coroutine go on. Any thread may call it. After the first call, or once the wait is withdrawn, it does nothing. */
    void resume();

    /**
     * From {@link Awaitable#onSuspend}, has this thread resume {@code next} once that method has returned. A chain of
     * such transfers between the coroutines of {@link Promise}s uses no stack. Called anywhere else, or a second time, it
     * resumes {@code next} at once.
     */
    default void transferTo(Handle next) {
        next.resume();
    }
}
