package dev.weft.internal.channel;

import dev.weft.internal.job.Job;
import dev.weft.internal.job.QueuedWait;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A sender or receiver in a channel's queue, which is a ring, oldest first, under the channel's lock. It is all that a
 * parked {@code send} or {@code receive} allocates, and fills 32 bytes exactly; so its kind is its class, not a field.
 */
abstract class ChannelWait extends QueuedWait {
    final Job job;
    final ChannelState channel;

    /** A sender's element, or null for a receiver, until the outcome takes its place. */
    @Nullable
    Object item;

    private @Nullable ChannelWait previous;
    private @Nullable ChannelWait next;

    ChannelWait(Job job, ChannelState channel, @Nullable Object element) {
        this.job = job;
        this.channel = channel;
        this.item = element;
    }

    /** Called on one that has just left the queue. Returns false if its job no longer wants it. */
    boolean claim() {
        return true;
    }

    final Object item() {
        return Objects.requireNonNull(item);
    }

    @Override
    protected final @Nullable Object result() {
        Object outcome = item();
        if (outcome instanceof Closed) {
            return this instanceof ReceiveOrNull ? Closed.orNull(outcome) : Closed.orThrow(outcome);
        }
        return this instanceof Send ? null : outcome;
    }

    @Override
    public final boolean withdraw() {
        return channel.remove(this);
    }

    @Override
    public boolean isPassive() {
        return true;
    }

    @Override
    protected final boolean abandon() {
        return !withdraw();
    }

    final boolean isLinked() {
        return next != null;
    }

    /** Returns the ring with this one at its end. */
    @SuppressWarnings("NullAway")
    final ChannelWait appendTo(@Nullable ChannelWait first) {
        if (first == null) {
            previous = next = this;
            return this;
        }
        previous = first.previous;
        next = first;
        first.previous = previous.next = this;
        return first;
    }

    /** Returns the ring without this one, which is linked. */
    @SuppressWarnings("NullAway")
    final @Nullable ChannelWait removeFrom(@Nullable ChannelWait first) {
        ChannelWait after = next;
        if (after != this) {
            previous.next = after;
            after.previous = previous;
        }
        previous = next = null;
        return after == this ? null : first == this ? after : first;
    }

    static final class Send extends ChannelWait {
        Send(Job job, ChannelState channel, Object element) {
            super(job, channel, element);
        }

        @Override
        public String toString() {
            return "a send to " + channel;
        }
    }

    static class Receive extends ChannelWait {
        Receive(Job job, ChannelState channel) {
            super(job, channel, null);
        }

        @Override
        public final String toString() {
            return "a receive from " + channel;
        }
    }

    static final class ReceiveOrNull extends Receive {
        ReceiveOrNull(Job job, ChannelState channel) {
            super(job, channel);
        }
    }
}
