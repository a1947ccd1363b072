package dev.weft.internal.util;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.LockSupport;

/**
 * A lock for a few pointer moves: one compare-and-set to take, one plain store to give back. It is not reentrant, and
 * whoever holds it must neither block nor call code that is not Weft's.
 *
 * <p>A thread that has to wait spins at first, and then parks for longer and longer, because the holder must have lost
 * its core and needs one to finish. It parks on a timer, so that unlocking never has to look for waiters.
 */
public class SpinLock {
    private static final AtomicIntegerFieldUpdater<SpinLock> HELD =
            AtomicIntegerFieldUpdater.newUpdater(SpinLock.class, "held");
    private static final int MIN_PAUSES = 32;
    private static final int MAX_PAUSES = 256;
    private static final long MIN_PARK_NANOS = 10_000;
    private static final long MAX_PARK_NANOS = 1_000_000;

    /** Thousands of waiters that each woke every millisecond would leave the holder no core, so each adds this much. */
    private static final long PARK_NANOS_PER_WAITER = 100_000;

    /** How many threads are parked on any of these locks. */
    private static final AtomicInteger PARKED = new AtomicInteger();

    private volatile int held;

    /** If this throws, the lock has not been taken. */
    public final void lock() {
        if (!HELD.compareAndSet(this, 0, 1)) {
            contend();
        }
    }

    /** This needs less stack than {@link #lock} did, and no memory. */
    public final void unlock() {
        try {
            HELD.lazySet(this, 0);
        } catch (Throwable noStack) {
            held = 0;
        }
    }

    /** Backing off lets the holder keep the cache line. */
    private void contend() {
        int pauses = MIN_PAUSES;
        long parkNanos = MIN_PARK_NANOS;
        do {
            if (pauses <= MAX_PAUSES) {
                for (int i = 0; i < pauses; i++) {
                    Thread.onSpinWait();
                }
                pauses *= 2;
            } else if (Thread.currentThread().isInterrupted()) {
                Thread.yield(); // Parking would return at once.
            } else {
                long longest = Math.max(MAX_PARK_NANOS, PARKED.incrementAndGet() * PARK_NANOS_PER_WAITER);
                try {
                    LockSupport.parkNanos(this, parkNanos);
                } finally {
                    PARKED.decrementAndGet();
                }
                parkNanos = Math.min(2 * parkNanos, longest);
            }
        } while (held != 0 || !HELD.compareAndSet(this, 0, 1));
    }
}
