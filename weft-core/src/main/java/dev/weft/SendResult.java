package dev.weft;

/** What {@link Channel#trySend} did. */
public enum SendResult {
    /** A receiver or the buffer took the element. */
    SENT,
    /** Nothing was sent: no receiver is waiting, and the buffer has no room. */
    FULL,
    /** Nothing was sent, and nothing ever will be. */
    CLOSED
}
