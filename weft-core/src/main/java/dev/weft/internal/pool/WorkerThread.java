package dev.weft.internal.pool;

import dev.weft.internal.env.DispatcherThread;
import dev.weft.internal.env.Uncaught;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One thread of a {@link WorkStealingPool}. It takes tasks only while it has a {@link Worker}, and it may part with that
 * in the middle of a task: by choice through {@link KeptThreads}, or because the {@link StallMonitor} has retired the
 * worker. It then finishes the task, becomes spare, and ends if nobody needs it for a while.
 */
final class WorkerThread extends DispatcherThread implements KeptThreads.Pooled {
    /** How often a thread that waits for a worker checks that the pool can still give it one. */
    private static final long RECHECK_NANOS = 1_000_000_000;

    final WorkStealingPool pool;
    final SpareThreads.Entry<WorkerThread> entry = new SpareThreads.Entry<>(this);

    // These two change under the lock of IdleWorkers.
    volatile @Nullable Worker worker;
    volatile boolean wantsWorker;

    /** Queued like a task, so that this thread gets a worker back in its turn. */
    private final Runnable handOver = new HandOver();

    /** Set when this thread became spare during its turn, by running another thread's {@link HandOver}. */
    private boolean handedOver;

    WorkerThread(WorkStealingPool pool, String name) {
        super(name, null);
        this.pool = pool;
    }

    /** Whether the current thread is a pool's, and has tasks waiting for it. */
    static boolean currentHasMoreWork() {
        Worker mine = currentThread() instanceof WorkerThread thread ? thread.worker : null;
        return mine != null && !(mine.hasNothingWaiting() && mine.pool.shared.isEmpty());
    }

    @Override
    public void run() {
        // The starter holds this lock until it has given the thread a worker, or failed to.
        if (pool.idle.expire(this)) {
            return;
        }
        do {
            pool.idle.wokeUp();
            for (boolean woken = true; runOne(woken); ) {
                woken = false;
            }
        } while (awaitWorker());
    }

    /**
     * Returns false if the thread has become spare instead. This is a method of its own, so that no variable holds the
     * last task while the thread sleeps.
     */
    private boolean runOne(boolean woken) {
        Worker mine = worker;
        if (mine == null) {
            pool.idle.addSpare(this);
            return false;
        }
        Runnable task = mine.nextTask(woken);
        if (task == null) {
            sleep(mine);
            return false;
        }
        mine.beginTurn();
        Uncaught.runAfresh(task);
        if (handedOver) {
            handedOver = false;
            return false;
        }
        return true;
    }

    void sleep(Worker mine) {
        long watchNanos = mine.prepareToSleep();
        boolean watching = pool.idle.fallAsleep(this, mine, watchNanos > 0);
        if (mine.retired) {
            pool.abandoned.add(mine);
        }
        pool.signalLeftovers();
        if (watching) {
            Thread.interrupted();
            LockSupport.parkNanos(pool, watchNanos);
            pool.idle.stopWatching(this);
        }
    }

    /** Parks as a spare thread. Returns false if no worker came in time. */
    private boolean awaitWorker() {
        long start = System.nanoTime();
        while (worker == null) {
            long left = pool.keepAliveNanos - (System.nanoTime() - start);
            if (left <= 0) {
                return !pool.idle.expire(this);
            }
            Thread.interrupted();
            LockSupport.parkNanos(pool, left);
        }
        return true;
    }

    @Override
    public void givePlace() {
        Worker mine = worker;
        if (mine == null) {
            return;
        }
        pool.idle.release(this, mine);
        try {
            if (mine.hasNothingWaiting()) {
                pool.signalLeftovers();
            } else {
                mine.announce();
            }
        } catch (Error noWakeUp) {
            // The monitor will find the tasks.
        }
    }

    /** If no worker can be had, the thread finishes its task without one, as it would if it had been displaced. */
    @Override
    public void takePlace() {
        try {
            if (!pool.idle.tryTake(this)) {
                pool.executeShared(handOver);
                awaitHandOver();
            }
        } catch (Error noRoom) {
            // The wait is over, and its result must not be lost to this.
        } finally {
            if (wantsWorker) {
                synchronized (pool.idle) {
                    wantsWorker = false;
                }
            }
        }
    }

    /** Gives up if the pool has run out of threads, since all its workers may be blocked on a lock that this one holds. */
    private void awaitHandOver() {
        boolean interrupted = false;
        // The pauses grow, since thousands of threads that each wake every second would take all the processors.
        for (long rechecks = 1; wantsWorker && !pool.monitor.isOutOfThreads(); rechecks++) {
            interrupted |= Thread.interrupted();
            LockSupport.parkNanos(pool, RECHECK_NANOS << Math.min(rechecks - 1, 5));
        }
        if (interrupted) {
            interrupt();
        }
    }

    private final class HandOver implements Runnable {
        @Override
        public void run() {
            WorkerThread giver = (WorkerThread) Thread.currentThread();
            giver.handedOver = pool.idle.handOver(giver, WorkerThread.this);
        }
    }
}
