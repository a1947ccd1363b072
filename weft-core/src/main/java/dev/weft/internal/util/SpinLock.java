package dev.weft.internal.util;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * A lock for a few pointer moves: one compare-and-set to take, one plain store to give back. It is not reentrant, and
 * whoever holds it must neither block nor call code that is not Weft's.
 */
public final class SpinLock {
    private static final VarHandle HELD = Handles.field(MethodHandles.lookup(), "held", boolean.class);
    private static final int MIN_PAUSES = 32;
    private static final int MAX_PAUSES = 256;

    private volatile boolean held;

    public void lock() {
        if (!HELD.compareAndSet(this, false, true)) {
            contend();
        }
    }

    public void unlock() {
        HELD.setRelease(this, false);
    }

    /** Backing off lets the holder keep the cache line. A longer wait means that it has lost its core. */
    private void contend() {
        int pauses = MIN_PAUSES;
        do {
            if (pauses > MAX_PAUSES) {
                Thread.yield();
            } else {
                for (int i = 0; i < pauses; i++) {
                    Thread.onSpinWait();
                }
                pauses *= 2;
            }
        } while (held || !HELD.compareAndSet(this, false, true));
    }
}
