package dev.weft.sync;

import dev.weft.internal.util.SpinLock;
import org.jspecify.annotations.Nullable;

/**
 * The waiters of one lock, oldest first. Its own lock guards the links, and whatever state of the lock decides who waits.
 * Nobody is resumed under it, since a dispatcher may run the resumed task on the spot.
 */
final class WaitQueue extends SpinLock {
    /** How often a lock may try again, after a {@link #pause}, before it joins the queue. */
    static final int SPIN_ATTEMPTS = Runtime.getRuntime().availableProcessors() > 1 ? 4 : 0;

    private static final int PAUSES = 64;

    private @Nullable Waiter first;
    private @Nullable Waiter last;

    /** It is long, so that a holder on another core keeps the cache line meanwhile. */
    static void pause() {
        for (int i = 0; i < PAUSES; i++) {
            Thread.onSpinWait();
        }
    }

    @Nullable
    Waiter first() {
        return first;
    }

    void addLast(Waiter waiter) {
        link(last, waiter);
        link(waiter, null);
    }

    void addFirst(Waiter waiter) {
        link(waiter, first);
        link(null, waiter);
    }

    @Nullable
    Waiter poll() {
        Waiter oldest = first;
        if (oldest != null) {
            remove(oldest);
        }
        return oldest;
    }

    /** Returns false if the waiter is not in the queue. */
    boolean remove(Waiter waiter) {
        if (waiter.previous == null && waiter != first) {
            return false;
        }
        link(waiter.previous, waiter.next);
        waiter.previous = waiter.next = null;
        return true;
    }

    /** Makes two waiters neighbours; null stands for an end of the queue. */
    private void link(@Nullable Waiter before, @Nullable Waiter after) {
        if (before == null) {
            first = after;
        } else {
            before.next = after;
        }
        if (after == null) {
            last = before;
        } else {
            after.previous = before;
        }
    }

    /** Resumes those who are waiting now, and none who come later. The caller does not hold the lock. */
    void resumeAll() {
        Waiter all;
        lock();
        try {
            all = detachBefore(null);
        } finally {
            unlock();
        }
        resumeEach(all);
    }

    /**
     * Takes out the waiters ahead of {@code end}, or all if that is null. They stay chained for {@link #resumeEach}, so
     * that waking them takes no memory.
     */
    @Nullable
    Waiter detachBefore(@Nullable Waiter end) {
        Waiter chain = first == end ? null : first;
        for (Waiter each = chain; each != null; each = each.next) {
            each.previous = null;
            if (each.next == end) {
                each.next = null;
            }
        }
        link(null, end);
        return chain;
    }

    static void resumeEach(@Nullable Waiter chain) {
        Waiter each = chain;
        while (each != null) {
            Waiter after = each.next;
            each.next = null;
            each.resume();
            each = after;
        }
    }
}
