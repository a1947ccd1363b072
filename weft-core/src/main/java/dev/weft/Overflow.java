package dev.weft;

/** What happens to an element that comes when a consumer's buffer is full. */
public enum Overflow {
    /** The sender waits for room, so nothing is lost. */
    WAIT,
    /** The oldest element in the buffer makes way for it. */
    DROP_OLDEST,
    /** It is dropped. */
    DROP_NEWEST,
    /** The consumer gets what is in the buffer, and then fails with {@link IllegalStateException}. */
    FAIL
}
