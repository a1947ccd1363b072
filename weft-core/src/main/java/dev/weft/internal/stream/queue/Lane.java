package dev.weft.internal.stream.queue;

import java.lang.invoke.VarHandle;
import java.util.Iterator;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A queue from one producer to one consumer, with no lock. The producer may be a fixed number of elements ahead of the
 * one that is being consumed; with zero, it runs only while the consumer is waiting for it.
 *
 * <p>The elements lie in a list of arrays, each with the next array in its last slot, so memory follows the contents
 * and not the bound. The write to {@code added} publishes an element and any new array. A fence separates it from the
 * read by which the producer finds whether the consumer must be woken.
 */
public class Lane<T extends @Nullable Object> extends PacedSink<T> implements Inbox<T> {
    /** How far a source runs ahead where the user names no bound. A switch of tasks is shared by this many elements. */
    public static final int READ_AHEAD = 64;

    @SuppressWarnings("rawtypes")
    private static final AtomicLongFieldUpdater<Lane> ADDED = AtomicLongFieldUpdater.newUpdater(Lane.class, "added");

    /** A producer takes longer to add this many elements than a store takes to reach it. */
    private static final int WAKING_MARGIN = 8;

    private static final int FIRST_LENGTH = 8;
    private static final int MAX_LENGTH = 128;

    private final int ahead;
    private final Signal filled;
    private volatile long added;
    private volatile boolean closed;

    // The producer's.
    private @Nullable Object[] writing = new Object[FIRST_LENGTH];
    private int writeIndex;

    // The consumer's.
    private @Nullable Object[] reading = writing;
    private int readIndex;
    private long taken;

    /** The value of {@code added} when the consumer last read it. */
    private long seen;

    public Lane(int ahead) {
        this(ahead, newSignal());
    }

    /** Makes a lane whose consumer waits on the given signal, which other lanes may share. */
    public Lane(int ahead, Signal filled) {
        this(ahead, filled, newRoomSignal());
    }

    Lane(int ahead, Signal filled, Signal room) {
        super(ahead + 1L, room);
        this.ahead = ahead;
        this.filled = filled;
    }

    public static Signal newSignal() {
        return new Signal("an element of a source");
    }

    @Override
    protected final void accept(T element) {
        append(element);
        VarHandle.fullFence();
        announce();
    }

    /** Adds an element as {@link #put} does, but leaves it to the caller to see that the consumer finds it. */
    public final void putQuietly(T element) {
        accepted++;
        append(element);
    }

    private void append(T element) {
        if (writeIndex == writing.length - 1) {
            @Nullable Object[] next = new Object[Math.min(2 * writing.length, MAX_LENGTH)];
            writing[writeIndex] = next;
            writing = next;
            writeIndex = 0;
        }
        writing[writeIndex++] = element;
        ADDED.lazySet(this, added + 1);
    }

    /** Ends the elements. Only the producer may call it. */
    public final void close() {
        closed = true;
        announce();
    }

    /** Tells the consumer that there is an element, or that the lane is closed. */
    protected void announce() {
        filled.raise();
    }

    @Override
    public final boolean isClosed() {
        return closed;
    }

    @Override
    public final Signal filled() {
        return filled;
    }

    /** Asking for another element says that the consumer has finished with the last. */
    @Override
    public boolean hasNext() {
        release();
        return !isEmpty();
    }

    /** Lets the producer go as far ahead as it may of the elements that have been taken. */
    public final void release() {
        allow(taken + ahead + 1);
    }

    @Override
    final boolean mayBeNear(long total) {
        return added + WAKING_MARGIN >= total;
    }

    public final boolean isEmpty() {
        return !hasSeenMore() && !look();
    }

    /** Takes note of the elements that have been added by now. Returns true if any of them is still to be taken. */
    public final boolean look() {
        seen = added;
        return hasSeenMore();
    }

    /** How many elements are there to be taken. */
    public final long available() {
        look();
        return seen - taken;
    }

    /** Whether any element is left of those that the last {@link #look} found. */
    protected final boolean hasSeenMore() {
        return taken < seen;
    }

    /** Gives the elements that are there, for as long as a condition holds. Unlike the lane, it releases nothing. */
    public final Iterator<T> iteratorWhile(BooleanSupplier condition) {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return !isEmpty() && condition.getAsBoolean();
            }

            @Override
            public T next() {
                return Lane.this.next();
            }
        };
    }

    /** How many elements the consumer has taken. */
    public final long taken() {
        return taken;
    }

    /** Takes an element, which the caller must have found to be there. */
    @Override
    @SuppressWarnings({"unchecked", "NullAway"})
    public final T next() {
        if (readIndex == reading.length - 1) {
            Object[] next = (Object[]) reading[readIndex];
            // A dead array in the old generation would otherwise keep every later one alive.
            reading[readIndex] = null;
            reading = next;
            readIndex = 0;
        }
        T element = (T) reading[readIndex];
        reading[readIndex++] = null;
        taken++;
        return element;
    }
}
