package dev.weft.internal.stream.queue;

import dev.weft.Suspends;
import dev.weft.internal.stream.chain.Rest;
import dev.weft.internal.stream.chain.Sink;
import dev.weft.internal.stream.chain.Sinks;
import dev.weft.internal.stream.chain.Stop;
import dev.weft.runtime.Strand;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A sink that accepts elements up to a limit, which another task moves. The push that reaches the limit waits until it
 * has moved, so that no element is produced before there is room for it.
 */
public abstract class PacedSink<T extends @Nullable Object> extends Sink<T> implements Rest {
    @SuppressWarnings("rawtypes")
    private static final AtomicLongFieldUpdater<PacedSink> LIMIT =
            AtomicLongFieldUpdater.newUpdater(PacedSink.class, "limit");

    private final Signal room;

    /** How many elements may be accepted in all. */
    private volatile long limit;

    /** The limit when the producer was last woken. It cannot be waiting with fewer elements accepted than that. */
    private long announcedLimit;

    long accepted;

    protected PacedSink(long limit) {
        this(limit, newRoomSignal());
    }

    /** Makes a sink whose producer waits on the given signal, which other sinks may share. */
    PacedSink(long limit, Signal room) {
        this.room = room;
        this.announcedLimit = limit;
        LIMIT.lazySet(this, limit);
    }

    static Signal newRoomSignal() {
        return new Signal("the consumer of a source");
    }

    /** Takes an element for which there is room. */
    protected abstract void accept(T element);

    @Override
    public final @Nullable Rest push(T element, Strand strand) {
        if (!hasRoom()) {
            // A body may time its yield out, and then yield again. That must not get it further ahead.
            return () -> {
                run();
                return Sinks.deliver(this, element);
            };
        }
        put(element);
        return hasRoom() ? null : this;
    }

    /** Accepts an element whether or not there is room. Only the producer may call it. */
    public final void put(T element) {
        accepted++;
        accept(element);
    }

    /** Only the producer may ask. */
    protected final boolean hasRoom() {
        return accepted < limit;
    }

    /** Waits for room. Cancellation ends the wait. */
    @Override
    @Suspends
    public final @Nullable Stop run() {
        while (!hasRoom()) {
            room.await();
        }
        return null;
    }

    /**
     * Sets how many elements may be accepted in all. Only the consumer may call it. Waking the producer takes a fence,
     * which is saved while that is far from having to wait. If it gets there before it sees this limit, the next call
     * wakes it.
     */
    public final void allow(long total) {
        LIMIT.lazySet(this, total);
        if (total < announcedLimit || (total > announcedLimit && mayBeNear(announcedLimit))) {
            announcedLimit = total;
            VarHandle.fullFence();
            room.raise();
        }
    }

    /** Whether the producer may have accepted about this many elements. */
    boolean mayBeNear(long total) {
        return true;
    }
}
