package dev.weft.internal.pool;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Lets a thread of one of Weft's pools park for as long as it likes, without holding up the pool's other work:
 *
 * <pre>
 * KeptThreads.givePlace();
 * try {
 *     park until the wait is over
 * } finally {
 *     KeptThreads.takePlace();
 * }
 * </pre>
 *
 * Both calls do nothing on any other thread, virtual threads included. The pairs must not nest.
 */
public final class KeptThreads {
    /** How many threads of Weft's pools may be between the two calls at once. */
    public static final int LIMIT = 16_384;

    static final AtomicInteger KEPT = new AtomicInteger();

    /** A thread that counts against the size of its pool. */
    interface Pooled {
        /** Stops counting, so that another thread can do the pool's work. If this throws, nothing has changed. */
        void givePlace();

        /** Counts again, which may mean waiting for a turn. */
        void takePlace();
    }

    private KeptThreads() {}

    /** Whether the thread has a place in a pool, which another thread can take. */
    public static boolean isPooled(Thread thread) {
        return thread instanceof Pooled;
    }

    /** Whether tasks are waiting for the current thread's place. */
    public static boolean hasMoreWork() {
        return WorkerThread.currentHasMoreWork();
    }

    /**
     * Gives the current thread's place in its pool, and its queued tasks, to another thread. If this throws, the thread
     * still has its place, and must not call {@link #takePlace}.
     *
     * @throws IllegalStateException if {@link #LIMIT} threads are kept already
     */
    public static void givePlace() {
        if (Thread.currentThread() instanceof Pooled thread) {
            boolean given = false;
            int kept = KEPT.incrementAndGet();
            try {
                if (kept > LIMIT) {
                    throw new IllegalStateException("Cannot wait here: " + LIMIT + " waits are each keeping one of"
                            + " Weft's threads already, which is the limit. A wait keeps its thread when it is under"
                            + " a plain frame or a JDK lock. Bound such calls with a Semaphore, or on Java 21 and"
                            + " later run them on Dispatchers.io()");
                }
                thread.givePlace();
                given = true;
            } finally {
                if (!given) {
                    KEPT.decrementAndGet();
                }
            }
        }
    }

    /**
     * Takes a place again after {@link #givePlace}. If the pool is busy, this parks until the thread's turn comes. An
     * interrupt does not end that wait, and stays set.
     */
    public static void takePlace() {
        if (Thread.currentThread() instanceof Pooled thread) {
            KEPT.decrementAndGet();
            thread.takePlace();
        }
    }
}
