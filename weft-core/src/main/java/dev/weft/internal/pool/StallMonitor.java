package dev.weft.internal.pool;

import dev.weft.internal.env.DispatcherThread;
import dev.weft.internal.util.SpinLock;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Notices, from a thread of its own, that a worker has stood in one turn for too long while tasks are waiting and no
 * worker is asleep. It then has another thread take that worker's place: after one tick if the stuck thread is parked,
 * and after about ten if it is runnable, as far as {@link RunnableSpares} allows.
 *
 * <p>It ticks every millisecond only while all workers are awake. Otherwise it looks twice a second, for a wake-up that
 * failed for lack of stack, memory or threads; and once the pool has been idle for a while, its thread ends.
 */
final class StallMonitor implements Runnable {
    /** The most threads that may be stuck in tasks at once, on top of those that have a worker. */
    static final int MAX_DISPLACED = 10_000;

    private static final long TICK_NANOS = 1_000_000;

    /** Where one task has blocked, the next often will, so the tick after a hand-off comes sooner. */
    private static final long SHORT_TICK_NANOS = 250_000;

    private static final long SLOW_TICK_NANOS = 500_000_000;
    private static final long RUNNABLE_NANOS = 10_000_000;

    /** After this long it replaces a worker even if no task is waiting, so that it can stop ticking. */
    private static final long LONG_STALL_NANOS = 1_000_000_000;

    /** It keeps ticking for this long after a worker has gone to sleep, so that a busy pool seldom has to wake it. */
    private static final int CALM_TICKS = 10;

    /** Stands for the turns of a worker that is new. */
    private static final int REPLACED = -1;

    private final WorkStealingPool pool;
    private final int maxDisplaced;

    /** Started and ended under this object's monitor. */
    private volatile @Nullable Thread thread;

    /** Set by whoever needs the thread to stay, and cleared by the thread at each slow tick. */
    private volatile boolean needed;

    private volatile boolean close;
    private volatile boolean outOfThreads;

    private volatile int ticks;

    // The rest belongs to the thread.
    private final RunnableSpares runnable;
    private final int[] turnsSeen;
    private final long[] stalledNanos;
    private final boolean[] wasParked;
    private boolean warned;

    StallMonitor(WorkStealingPool pool, int maxDisplaced) {
        this.pool = pool;
        this.maxDisplaced = maxDisplaced;
        runnable = new RunnableSpares(pool.size());
        turnsSeen = new int[pool.size()];
        stalledNanos = new long[pool.size()];
        wasParked = new boolean[pool.size()];
    }

    /** A clock that is cheap to read. It advances about every millisecond while all workers are awake. */
    int ticks() {
        return ticks;
    }

    /** Whether tasks are waiting for a thread that the pool may not, or cannot, start. */
    boolean isOutOfThreads() {
        return outOfThreads;
    }

    /** Makes sure that the monitor is running. Work from outside calls this first, since an idle pool may have none. */
    void keepAlive() {
        if (!needed) {
            synchronized (this) {
                if (thread == null) {
                    thread = pool.start(new DispatcherThread.Constructor(pool.name.concat("-monitor"), this));
                }
                needed = true;
            }
        }
    }

    /** The last sleeping worker has been woken. */
    void watchClosely() {
        if (!close) {
            keepAlive();
            close = true;
            LockSupport.unpark(thread);
        }
    }

    @Override
    public void run() {
        long slowTick = Math.min(SLOW_TICK_NANOS, pool.keepAliveNanos);
        for (long idleNanos = 0; idleNanos < pool.keepAliveNanos || !tryEnd(); ) {
            boolean busy = needed || pool.awakeCount() > 0 || hasWork();
            needed = false;
            try {
                if (close || pool.idle.asleepCount() == 0) {
                    tickUntilCalm();
                } else if (hasWork()) {
                    signalAgain();
                }
            } catch (OutOfMemoryError noMemory) {
                // Nothing has changed, and the next tick tries again.
            }
            close = false;
            int limit = pool.throttle.limit();
            pool.throttle.lift();
            wakeRested(limit);
            // A waker that found the flag still set has not woken this thread, so look once more.
            pause(pool.idle.asleepCount() == 0 ? TICK_NANOS : slowTick);
            idleNanos = busy ? 0 : idleNanos + slowTick;
        }
    }

    private synchronized boolean tryEnd() {
        if (needed || pool.awakeCount() > 0 || hasWork()) {
            return false;
        }
        thread = null;
        return true;
    }

    private boolean hasWork() {
        return pool.hasQueuedWork() || pool.hasRunNext();
    }

    private void pause(long nanos) {
        Thread.interrupted();
        LockSupport.parkNanos(this, nanos);
    }

    private void tickUntilCalm() {
        close = true;
        long last = System.nanoTime();
        for (int calm = 0; calm < CALM_TICKS; calm = pool.idle.asleepCount() == 0 ? 0 : calm + 1) {
            long now = System.nanoTime();
            // A long gap is more likely a pause of the whole JVM, in which no worker could have moved.
            adjustThrottle(now - last);
            boolean displaced = tick(now, Math.min(now - last, 4 * TICK_NANOS));
            last = now;
            pause(displaced ? SHORT_TICK_NANOS : TICK_NANOS);
        }
    }

    /** It compares with the turns that the last tick saw. */
    private void adjustThrottle(long elapsedNanos) {
        int limit = pool.throttle.limit();
        Worker[] workers = pool.workers;
        long all = 0;
        long fewest = Long.MAX_VALUE;
        for (int i = 0; i < limit; i++) {
            int turns = turnsSeen[i] == REPLACED ? 0 : workers[i].turns() - turnsSeen[i];
            all += turns;
            fewest = Math.min(fewest, turns);
        }
        pool.throttle.observe(all, fewest, elapsedNanos);
        wakeRested(limit);
    }

    private void wakeRested(int limitBefore) {
        for (int i = limitBefore; i < pool.throttle.limit(); i++) {
            LockSupport.unpark(pool.workers[i].thread);
        }
    }

    /** Returns true if it displaced a thread. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // Only this thread writes it.
    private boolean tick(long now, long elapsedNanos) {
        ticks++;
        boolean anyAsleep = pool.idle.asleepCount() > 0;
        boolean starved = !anyAsleep && hasWork();
        if (anyAsleep && pool.hasQueuedWork()) {
            signalAgain();
        } else {
            setOutOfThreads(starved && (pool.idle.displacedCount() >= maxDisplaced || runnable.areScarce(now)));
        }
        boolean displaced = false;
        for (Worker worker : pool.workers) {
            boolean parked = observe(worker, elapsedNanos);
            long stalled = stalledNanos[worker.index];
            if ((starved || (!anyAsleep && stalled >= LONG_STALL_NANOS))
                    && pool.idle.displacedCount() < maxDisplaced
                    && (parked || (stalled >= RUNNABLE_NANOS && runnable.admit(worker, stalled, now)))) {
                displaced |= pool.displace(worker);
                turnsSeen[worker.index] = REPLACED;
            }
        }
        return displaced;
    }

    /** Notes how long the worker has been in its turn. Returns true if its thread was parked at this tick and the last. */
    private boolean observe(Worker worker, long elapsedNanos) {
        int index = worker.index;
        Thread owner = worker.thread;
        boolean parked = owner != null && isParkedByTask(owner);
        int turns = worker.turns();
        boolean stalled = owner != null && turns == turnsSeen[index] && !worker.resting;
        boolean stillParked = stalled && parked && wasParked[index];
        turnsSeen[index] = turns;
        stalledNanos[index] = stalled ? stalledNanos[index] + elapsedNanos : 0;
        wasParked[index] = parked;
        return stillParked;
    }

    /** A thread that is parked on the pool or on one of Weft's locks is only short of a core, which one more won't help. */
    private boolean isParkedByTask(Thread owner) {
        if (owner.getState() == Thread.State.RUNNABLE) {
            return false;
        }
        Object blocker = LockSupport.getBlocker(owner);
        return blocker != pool && !(blocker instanceof SpinLock);
    }

    private void signalAgain() {
        try {
            pool.idle.signalAgain();
            setOutOfThreads(false);
        } catch (OutOfMemoryError noThread) {
            setOutOfThreads(true);
        }
    }

    private void setOutOfThreads(boolean now) {
        if (outOfThreads != now) {
            outOfThreads = now;
        }
        if (now && !warned) {
            warned = true;
            ThreadShortage.warn(pool.name, pool.idle.displacedCount());
        }
    }
}
