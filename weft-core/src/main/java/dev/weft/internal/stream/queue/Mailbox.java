package dev.weft.internal.stream.queue;

import dev.weft.Overflow;
import dev.weft.Suspends;
import dev.weft.internal.stream.chain.Sink;
import dev.weft.internal.stream.chain.Stop;
import dev.weft.runtime.Direct;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * A bounded queue from any threads to one consumer. Adding never waits: an {@link Overflow} says what happens when it
 * is full. Adding and closing do not wake the consumer, so that they can be done under a lock; {@link #wake} does.
 */
@Direct
public final class Mailbox<T extends @Nullable Object> implements Inbox<T> {
    private static final Object NULL = new Object();

    private final int capacity;
    private final Overflow overflow;
    private final Signal filled;
    private final @Nullable Signal room;

    // Written under the monitor.
    private final ArrayDeque<Object> elements = new ArrayDeque<>(2);
    private volatile boolean closed;
    private volatile @Nullable Throwable failure;

    /**
     * Makes an empty mailbox.
     *
     * @param overflow with {@link Overflow#WAIT}, whoever adds must first see that the mailbox is not full
     * @param room raised whenever an element is taken
     */
    public Mailbox(int capacity, Overflow overflow, Signal filled, @Nullable Signal room) {
        this.capacity = capacity;
        this.overflow = overflow;
        this.filled = filled;
        this.room = room;
    }

    public synchronized boolean isFull() {
        return elements.size() >= capacity;
    }

    /** Returns false if the element was not added, because the mailbox is closed or full. */
    public synchronized boolean add(T element) {
        if (closed) {
            return false;
        }
        if (elements.size() >= capacity) {
            if (overflow == Overflow.FAIL) {
                close(new IllegalStateException("The consumer fell more than " + capacity
                        + " elements behind, and the policy is Overflow.FAIL"));
            }
            if (overflow != Overflow.DROP_OLDEST) {
                return false;
            }
            elements.remove();
        }
        return elements.add(element == null ? NULL : element);
    }

    /** Ends the elements, with a failure or without. Only the first call counts. */
    public synchronized void close(@Nullable Throwable cause) {
        if (!closed) {
            failure = cause;
            closed = true;
        }
    }

    public void wake() {
        filled.raise();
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
        return closed;
    }

    @Override
    public Signal filled() {
        return filled;
    }

    @Override
    public synchronized boolean hasNext() {
        return !elements.isEmpty();
    }

    @Override
    @SuppressWarnings({"unchecked", "NullAway"})
    public T next() {
        Object element;
        synchronized (this) {
            element = elements.remove();
        }
        if (room != null) {
            room.raise();
        }
        return element == NULL ? null : (T) element;
    }
}
