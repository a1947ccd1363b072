package dev.weft.internal.generator;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Lets a fiber's thread and its resumer take turns, so that only one of them runs at a time. Everything that one side
 * did before it passed the turn happens before everything that the other does next.
 *
 * <p>{@code state} holds whose turn it is, and {@code ASLEEP} if the other side has parked. Only the side whose turn it
 * is changes the turn; only the other sets {@code ASLEEP}.
 *
 * <p>A side that has passed the turn must not leave {@link #passAndAwait} before it gets the turn back, or both would
 * run. So an interrupt does not end the wait, but is forwarded to the fiber. A stack overflow must not end it either,
 * so {@link #reserveStack} provokes one early, before any call into the JDK that it could leave half done.
 */
abstract class FiberSwitch {
    static final int RESUMER = 0;
    static final int FIBER = 1;
    private static final int TURN = 1;
    private static final int ASLEEP = 2;

    private static final boolean MULTICORE = Runtime.getRuntime().availableProcessors() > 1;
    private static final int SPINS = 128;

    /**
     * How long to poll before parking. It must exceed the time that a parked thread takes to wake; otherwise, once both
     * sides had parked, each would always give up just before the other answered.
     */
    private static final long POLL_NANOS = 50_000;

    private static final int MAX_MISSES = 8;
    private static final int RESERVE_CALLS = 48;
    private static final AtomicIntegerFieldUpdater<FiberSwitch> STATE =
            AtomicIntegerFieldUpdater.newUpdater(FiberSwitch.class, "state");

    /** What one side keeps for itself, on a cache line that the other does not poll. */
    private static final class Side {
        /** Published by setting {@code ASLEEP}. */
        @Nullable
        Thread sleeper;

        /** How often in a row polling was in vain. Each time doubles the number of waits that go without. */
        int misses;

        int waitsWithoutPolling;
    }

    private final Side resumer = new Side();
    private final Side fiber = new Side();
    private volatile int state = RESUMER;

    /** The resumer's thread was interrupted during the fiber's turn, and its status has been cleared. */
    abstract void resumerInterrupted();

    /** Gives the turn away. If this throws, it has not been given. */
    final void pass(int me) {
        if (!STATE.compareAndSet(this, me, me ^ TURN)) {
            reserveStack();
            Thread sleeper = (me == FIBER ? resumer : fiber).sleeper;
            state = me ^ TURN;
            LockSupport.unpark(sleeper);
        }
    }

    /**
     * Gives the turn away and waits for it to come back. If this throws, it is the caller's turn.
     *
     * @param unstarted the fiber's thread, if this is its first turn
     */
    final void passAndAwait(int me, @Nullable Thread unstarted) {
        if (unstarted == null) {
            pass(me);
        } else {
            reserveStack();
            state = FIBER;
            unstarted.start();
        }
        boolean interrupted = false;
        while ((state & TURN) != me) {
            try {
                pollThenPark(me);
            } catch (VirtualMachineError noRoomToPark) {
                try {
                    synchronized (this) {
                        wait(1);
                    }
                } catch (InterruptedException e) {
                    interrupted = true;
                } catch (VirtualMachineError noRoomEvenForThat) {
                    // Look again.
                }
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void pollThenPark(int me) {
        Side side = me == FIBER ? fiber : resumer;
        if (side.waitsWithoutPolling > 0) {
            side.waitsWithoutPolling--;
        } else if (poll(me)) {
            if (side.misses != 0) {
                side.misses = 0;
            }
            return;
        } else {
            side.misses = Math.min(side.misses + 1, MAX_MISSES);
            side.waitsWithoutPolling = (1 << side.misses) - 1;
        }
        reserveStack();
        side.sleeper = Thread.currentThread();
        STATE.compareAndSet(this, me ^ TURN, (me ^ TURN) | ASLEEP);
        while ((state & TURN) != me) {
            LockSupport.park(this);
            if (Thread.interrupted() && me == RESUMER) {
                resumerInterrupted();
            }
        }
        side.sleeper = null;
    }

    private boolean poll(int me) {
        for (int i = MULTICORE ? SPINS : 0; i > 0; i--) {
            if ((state & TURN) == me) {
                return true;
            }
            Thread.onSpinWait();
        }
        reserveStack();
        long start = System.nanoTime();
        while ((state & TURN) != me) {
            Thread.yield(); // The other side may be waiting for this core.
            if (System.nanoTime() - start > POLL_NANOS) {
                return false;
            }
        }
        return true;
    }

    /** Throws {@link StackOverflowError} unless a few kilobytes of stack are left. */
    private static void reserveStack() {
        if (descend(RESERVE_CALLS, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12) == 0) {
            throw new AssertionError("The sum is positive");
        }
    }

    /** Recurses to use up stack. Using the arguments after the call forces the JIT to keep them in each frame. */
    private static long descend(
            int calls, long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k, long l) {
        return calls == 0
                ? a
                : descend(calls - 1, b, c, d, e, f, g, h, i, j, k, l, a) + a
                        | b
                        | c
                        | d
                        | e
                        | f
                        | g
                        | h
                        | i
                        | j
                        | k
                        | l;
    }
}
