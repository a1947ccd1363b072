package dev.weft.internal.stream.queue;

import dev.weft.Overflow;
import dev.weft.Suspends;
import dev.weft.internal.stream.chain.Sink;
import dev.weft.internal.stream.chain.Stop;
import dev.weft.runtime.Direct;
import java.lang.invoke.VarHandle;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A bounded queue to one consumer. Adding never waits: an {@link Overflow} says what happens when it is full.
 *
 * <p>Any thread may {@link #offer} and {@link #end}. An owner that has a lock of its own uses {@link #add} and {@link #close}
 * under that instead, and calls {@link #wakeAll} afterwards. The consumer takes no lock, except under {@link
 * Overflow#DROP_OLDEST}, where whoever adds takes from the lane too.
 */
@Direct
public final class Mailbox<T extends @Nullable Object> implements Inbox<T> {
    private final int capacity;
    private final Overflow overflow;
    private final Lane<T> lane;

    /** Written before the lane is closed. */
    private volatile @Nullable Throwable failure;

    /**
     * Makes an empty mailbox.
     *
     * @param overflow with {@link Overflow#WAIT}, whoever adds must first see that the mailbox is not full
     * @param room raised when a mailbox that may have been full has room again
     */
    public Mailbox(int capacity, Overflow overflow, Signal filled, @Nullable Signal room) {
        this.capacity = capacity;
        this.overflow = overflow;
        this.lane = new Lane<T>(capacity - 1, filled, room != null ? room : Lane.newRoomSignal()) {
            @Override
            protected void announce() {
                // Nobody may be woken under a lock.
            }
        };
    }

    /** Adds an element, and wakes the consumer. Returns false if the mailbox is closed or has refused it. */
    public boolean offer(T element) {
        boolean added;
        synchronized (this) {
            added = add(element);
        }
        wake();
        return added;
    }

    /** Ends the elements, with a failure or without, and wakes the consumer. Only the first call counts. */
    public void end(@Nullable Throwable cause) {
        synchronized (this) {
            close(cause);
        }
        wake();
    }

    public boolean isFull() {
        return !lane.hasRoom();
    }

    /** Returns false if the element was not added, because the mailbox is closed or full. */
    public boolean add(T element) {
        if (lane.isClosed()) {
            return false;
        }
        if (overflow == Overflow.DROP_OLDEST) {
            replaceOldestIfFull(element);
            return true;
        }
        if (!isFull()) {
            lane.putQuietly(element);
            return true;
        }
        if (overflow == Overflow.FAIL) {
            close(new IllegalStateException(
                    "The consumer fell more than " + capacity + " elements behind, and the policy is Overflow.FAIL"));
        }
        return false;
    }

    private synchronized void replaceOldestIfFull(T element) {
        if (lane.available() == capacity) {
            lane.next();
        }
        lane.putQuietly(element);
    }

    /** Ends the elements, with a failure or without. Only the first call counts. */
    public void close(@Nullable Throwable cause) {
        if (!lane.isClosed()) {
            failure = cause;
            lane.close();
        }
    }

    private void wake() {
        VarHandle.fullFence();
        filled().raise();
    }

    /** Wakes the consumers, with one fence for them all. */
    public static void wakeAll(List<? extends Mailbox<?>> mailboxes) {
        VarHandle.fullFence();
        for (Mailbox<?> mailbox : mailboxes) {
            mailbox.filled().raise();
        }
    }

    /** Pushes each element as it comes, and after the last throws the failure, if any. Cancellation ends that. */
    @Suspends
    public @Nullable Stop drainTo(Sink<T> sink) throws Throwable {
        Stop stop = Inbox.drain(this, sink);
        Throwable cause = failure;
        if (stop == null && cause != null) {
            throw cause;
        }
        return stop;
    }

    @Override
    public boolean isClosed() {
        return lane.isClosed();
    }

    @Override
    public Signal filled() {
        return lane.filled();
    }

    @Override
    public boolean hasNext() {
        if (overflow != Overflow.DROP_OLDEST) {
            return !lane.isEmpty();
        }
        synchronized (this) {
            return !lane.isEmpty();
        }
    }

    @Override
    public T next() {
        if (overflow == Overflow.DROP_OLDEST) {
            synchronized (this) {
                return lane.next();
            }
        }
        T element = lane.next();
        lane.release();
        return element;
    }
}
