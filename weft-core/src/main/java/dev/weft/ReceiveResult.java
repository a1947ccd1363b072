package dev.weft;

import dev.weft.internal.channel.Closed;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * What {@link Channel#tryReceive} found. Exactly one of {@link #hasElement}, {@link #isEmpty} and {@link #isClosed} is
 * true.
 *
 * @param <T> the type of the element
 */
public final class ReceiveResult<T> {
    private final @Nullable Object outcome;

    ReceiveResult(@Nullable Object outcome) {
        this.outcome = outcome;
    }

    /** Whether an element was received. */
    public boolean hasElement() {
        return !isEmpty() && !isClosed();
    }

    /** Whether the channel was open, with nothing to receive. */
    public boolean isEmpty() {
        return outcome == null;
    }

    /** Whether the channel was closed, with nothing left to receive. */
    public boolean isClosed() {
        return outcome instanceof Closed;
    }

    /**
     * The element that was received.
     *
     * @throws NoSuchElementException if the channel was empty
     * @throws ChannelClosedException if it was closed
     */
    @SuppressWarnings("unchecked")
    public T element() {
        if (outcome == null) {
            throw new NoSuchElementException("The channel was empty");
        }
        return (T) Closed.orThrow(outcome);
    }

    /** What was given to {@link Channel#close(Throwable)}, if {@link #isClosed}; otherwise null. */
    public @Nullable Throwable cause() {
        return outcome instanceof Closed closed ? closed.cause() : null;
    }

    @Override
    public String toString() {
        return isEmpty() ? "empty" : isClosed() ? "closed" : "received " + outcome;
    }
}
