package dev.weft.internal.channel;

import dev.weft.ChannelClosedException;
import org.jspecify.annotations.Nullable;

/** The outcome of an operation that found its channel closed. It travels in place of an element. */
public record Closed(@Nullable Throwable cause) {
    /** Returns the outcome, unless it is a {@code Closed}. */
    public static Object orThrow(Object outcome) {
        if (outcome instanceof Closed closed) {
            throw new ChannelClosedException(closed.cause);
        }
        return outcome;
    }

    /** Returns the outcome, or null if it is a close without a cause. A close with a cause is thrown. */
    static @Nullable Object orNull(Object outcome) {
        return outcome instanceof Closed closed && closed.cause == null ? null : orThrow(outcome);
    }
}
