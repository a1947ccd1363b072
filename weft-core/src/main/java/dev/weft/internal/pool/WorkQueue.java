package dev.weft.internal.pool;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A work-stealing deque, after Chase and Lev. Any thread may {@link #poll} the oldest task; all else is for the owner.
 *
 * <p>The tasks are those from {@code head} up to {@code tail}. Taking the oldest is a compare-and-set on {@code head}.
 * A thief does not clear the slot, which the owner may have filled again by then; the owner sweeps up behind it.
 */
final class WorkQueue {
    private static final AtomicLongFieldUpdater<WorkQueue> HEAD =
            AtomicLongFieldUpdater.newUpdater(WorkQueue.class, "head");
    private static final int INITIAL_CAPACITY = 256;

    private volatile long head;
    private volatile long tail;
    private volatile @Nullable Runnable[] slots = new Runnable[INITIAL_CAPACITY];

    /** Every slot before this position has been cleared. */
    private long swept;

    boolean isEmpty() {
        return head >= tail;
    }

    int size() {
        return (int) Math.max(0, tail - head);
    }

    /** Makes sure that the next {@link #push} needs no memory, so that a task taken from elsewhere cannot be lost. */
    void reserve() {
        if (tail - swept >= slots.length) {
            makeRoom(tail);
        }
    }

    /**
     * If this throws, the task is not queued. It ends with a volatile write, so a read of the pool's idle state that
     * follows cannot move ahead of it.
     */
    void push(Runnable task) {
        long position = tail;
        @Nullable Runnable[] array = slots;
        if (position - swept >= array.length) {
            array = makeRoom(position);
        }
        array[index(position, array)] = task;
        tail = position + 1;
    }

    private @Nullable Runnable[] makeRoom(long end) {
        sweep();
        @Nullable Runnable[] array = slots;
        if (end - swept < array.length / 2) {
            return array;
        }
        @Nullable Runnable[] larger = new Runnable[array.length * 2];
        for (long position = swept; position < end; position++) {
            larger[index(position, larger)] = array[index(position, array)];
        }
        slots = larger;
        return larger;
    }

    /** Takes the newest task. */
    @Nullable
    Runnable pop() {
        long last = tail - 1;
        if (last < head) {
            return null;
        }
        tail = last;
        long first = head;
        @Nullable Runnable[] array = slots;
        Runnable task = array[index(last, array)];
        if (first >= last) {
            // A thief may be after this one too, and head decides.
            if (first > last || !HEAD.compareAndSet(this, first, first + 1)) {
                task = null;
            }
            tail = last + 1;
        }
        array[index(last, array)] = null;
        return task;
    }

    /** Takes the oldest task. */
    @Nullable
    Runnable poll() {
        for (long first = head; first < tail; first = head) {
            @Nullable Runnable[] array = slots;
            Runnable task = array[index(first, array)];
            if (HEAD.compareAndSet(this, first, first + 1)) {
                return task;
            }
        }
        return null;
    }

    /** Forgets the tasks that were polled. */
    void sweep() {
        @Nullable Runnable[] array = slots;
        for (long end = head; swept < end; swept++) {
            array[index(swept, array)] = null;
        }
    }

    /** Gives back the memory of a burst that is over. */
    void trim() {
        if (isEmpty() && slots.length > INITIAL_CAPACITY) {
            slots = new Runnable[INITIAL_CAPACITY];
            swept = head;
        }
        sweep();
    }

    private static int index(long position, @Nullable Runnable[] array) {
        return (int) position & (array.length - 1);
    }
}
