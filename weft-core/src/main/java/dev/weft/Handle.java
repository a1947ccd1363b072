package dev.weft;

/** A suspended coroutine, as an {@link Awaitable} sees it. It is good for that one suspension. */
public interface Handle {
    /** Lets the coroutine go on. Any thread may call it. After the first call, or once the wait is withdrawn, it does nothing. */
    void resume();
}
