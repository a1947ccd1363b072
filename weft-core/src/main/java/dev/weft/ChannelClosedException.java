package dev.weft;

import org.jspecify.annotations.Nullable;

/** A send to a closed {@link Channel}, or a receive from one that is closed and empty. Its cause is that of the close. */
public final class ChannelClosedException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Makes one for a channel that was closed with this cause, or normally if that is null. */
    public ChannelClosedException(@Nullable Throwable cause) {
        super(cause == null ? "The channel is closed" : "The channel was closed by " + cause, cause);
    }
}
