package dev.weft.internal.util;

import java.util.function.BooleanSupplier;

/**
 * Spins for an event that often comes sooner than a thread could park and wake. Each time that the event does not come,
 * it skips more of the next chances, so waits that are long cost next to no CPU. Threads may share one, since a race only
 * shifts the count of skips.
 */
public final class Patience {
    private static final boolean HAS_SPARE_CORE = Runtime.getRuntime().availableProcessors() > 1;

    /** After this long, the thread that is to act may be waiting for this very core. */
    private static final long YIELD_AFTER_NANOS = 3_000;

    private static final int MAX_SKIPS = 63;

    private final long nanos;
    private final boolean mayYield;
    private int skips;
    private int nextSkips;

    /** @param mayYield false if a virtual thread may use this, since that would go to the back of its scheduler's queue */
    public Patience(long nanos, boolean mayYield) {
        this.nanos = nanos;
        this.mayYield = mayYield;
    }

    /** Whether to call {@link #spinUntil} this time. */
    public boolean isWorthTrying() {
        if (skips > 0) {
            skips--;
            return false;
        }
        return HAS_SPARE_CORE;
    }

    /** Returns false if the event has not come in time. */
    public boolean spinUntil(BooleanSupplier event) {
        long start = System.nanoTime();
        while (!event.getAsBoolean()) {
            long spent = System.nanoTime() - start;
            if (spent > nanos) {
                skips = nextSkips;
                nextSkips = Math.min(2 * nextSkips + 1, MAX_SKIPS);
                return false;
            }
            if (mayYield && spent > YIELD_AFTER_NANOS) {
                Thread.yield();
            } else {
                Thread.onSpinWait();
            }
        }
        if (nextSkips != 0) {
            nextSkips = 0;
        }
        return true;
    }
}
