package dev.weft.sync;

import dev.weft.Suspends;
import dev.weft.Weft;
import dev.weft.internal.util.Headroom;

/**
 * A gate that opens, for good, when it has been counted down to zero.
 *
 * <pre>{@code
 * Latch started = new Latch(1);
 * Weft.scope(scope -> {
 *     scope.launch(() -> started.countDown());
 *     started.await();
 * });
 * }</pre>
 */
public final class Latch {
    private final WaitQueue queue = new WaitQueue();

    /** Under the queue's lock. */
    private int count;

    /** Makes a latch that opens after this many calls to {@link #countDown}; with zero, it is open. */
    public Latch(int count) {
        if (count < 0) {
            throw new IllegalArgumentException("count must not be negative: " + count);
        }
        this.count = count;
    }

    /** Waits until the latch is open. Cancellation ends the wait. */
    @Suspends
    public void await() {
        Weft.await(new Waiter(queue) {
            @Override
            public boolean isReady() {
                return tryPassNow();
            }

            @Override
            boolean tryPass() {
                return count == 0;
            }

            @Override
            public String toString() {
                return Latch.this.toString();
            }
        });
    }

    /** Lowers the count by one, unless it is zero. Any code may call it. */
    public void countDown() {
        Headroom.toSignal();
        queue.lock();
        try {
            if (count == 0 || --count > 0) {
                return;
            }
        } finally {
            queue.unlock();
        }
        queue.resumeAll();
    }

    /** How many calls to {@link #countDown} are still needed. */
    public int count() {
        queue.lock();
        try {
            return count;
        } finally {
            queue.unlock();
        }
    }

    @Override
    public String toString() {
        return "a latch with a count of " + count();
    }
}
