package dev.weft.internal.pool;

import org.jspecify.annotations.Nullable;

/** How a {@link Worker} that has run out of tasks finds more. Only the thread that has the worker may use it. */
final class Thief {
    /** Also how long a task must sit in a run-next slot before it is stolen. */
    private static final long SEARCH_NANOS = 10_000;

    /** Stolen work that is over this soon cost more to move than to do. */
    private static final long FRUITLESS_NANOS = 4_000;

    private static final long MAX_PATIENCE_NANOS = 32_000;

    /** A queue with this many tasks needs help, however short they are. */
    private static final int BACKLOG = 8;

    /** The most tasks that one theft takes. An empty queue has room for them without growing. */
    private static final int MAX_BATCH = 32;

    private static final long MIN_WATCH_NANOS = 20_000;
    private static final long MAX_WATCH_NANOS = 640_000;

    private final Worker self;
    private final WorkStealingPool pool;

    /** The turns of the other workers when this one last looked; one whose count stands still is in a long task. */
    private final int[] turnsSeen;

    private long watchNanos = MIN_WATCH_NANOS;
    private long patienceNanos;
    private long foundWorkAt;

    /** Whether the last search ended by taking one of another worker's few tasks. */
    private boolean stoleFromShortQueue;

    Thief(Worker self) {
        this.self = self;
        this.pool = self.pool;
        this.turnsSeen = new int[pool.size()];
    }

    /** Looks for a task for a short while. The worker must count as searching, and afterwards no longer does. */
    @Nullable
    Runnable search() {
        // A worker that has just been woken may have been left with tasks by its last thread.
        Runnable task = self.takeRunNext();
        if (task == null && (task = self.takeQueued()) == null) {
            task = searchOthers();
        }
        boolean last = pool.idle.stopSearching();
        if (task != null) {
            watchNanos = MIN_WATCH_NANOS;
            foundWorkAt = stoleFromShortQueue ? System.nanoTime() : 0;
            if (last) {
                pool.signalLeftovers();
            }
        }
        return task;
    }

    private @Nullable Runnable searchOthers() {
        holdBack();
        noteTurns();
        Runnable task = steal();
        for (long start = System.nanoTime(), spent = 0;
                task == null && spent < SEARCH_NANOS;
                spent = System.nanoTime() - start) {
            Thread.onSpinWait();
            task = steal();
        }
        return task != null ? task : stealFromStuck();
    }

    /**
     * A few tasks that pass small things back and forth run fastest on one core. So after a fruitless theft this worker
     * leaves the others alone, for longer each time. It counts as searching meanwhile, which spares them waking it.
     */
    private void holdBack() {
        long start = System.nanoTime();
        boolean fruitless = stoleFromShortQueue && start - foundWorkAt < FRUITLESS_NANOS;
        patienceNanos =
                fruitless ? Math.min(2 * patienceNanos + FRUITLESS_NANOS, MAX_PATIENCE_NANOS) : patienceNanos / 2;
        stoleFromShortQueue = false;
        while (fruitless && pool.shared.isEmpty() && System.nanoTime() - start < patienceNanos) {
            Thread.onSpinWait();
        }
    }

    private @Nullable Runnable steal() {
        Runnable task = pool.pollShared();
        Worker[] workers = pool.workers;
        for (int i = 1; task == null && i < workers.length; i++) {
            Worker other = workers[(self.index + i) % workers.length];
            task = stealBatch(other.ready, self.ready);
            if (task == null) {
                task = stealBatch(other.spawned, self.spawned);
            }
        }
        return task;
    }

    /** Returns the oldest task. From a backlog it also moves up to half of the rest, to save coming back for each. */
    private @Nullable Runnable stealBatch(WorkQueue from, WorkQueue to) {
        Runnable task = from.poll();
        if (task != null) {
            int left = from.size();
            stoleFromShortQueue = left < BACKLOG;
            for (int more = stoleFromShortQueue ? 0 : Math.min(left / 2, MAX_BATCH - 1); more > 0; more--) {
                Runnable extra = from.poll();
                if (extra == null) {
                    break;
                }
                to.push(extra);
            }
            if (self.retired) {
                pool.abandoned.add(self);
            }
        }
        return task;
    }

    /** Takes a task from a worker that has not begun one since {@link #noteTurns}. */
    @Nullable
    Runnable stealFromStuck() {
        for (Worker other : pool.workers) {
            Runnable task = other != self && !hasMoved(other) ? other.giveAny() : null;
            if (task != null) {
                stoleFromShortQueue = other.queuedCount() < BACKLOG;
                return task;
            }
        }
        return null;
    }

    void noteTurns() {
        for (Worker other : pool.workers) {
            turnsSeen[other.index] = other.turns();
        }
    }

    private boolean hasMoved(Worker other) {
        return turnsSeen[other.index] != other.turns();
    }

    /** How long to watch the others' run-next slots before searching again, or zero to sleep until woken. */
    long nextWatchNanos() {
        if (!isWatchNeeded()) {
            return 0;
        }
        long nanos = watchNanos;
        watchNanos = Math.min(2 * nanos, MAX_WATCH_NANOS);
        return nanos;
    }

    /**
     * Without a watcher, each use of a slot wakes a worker. The kernel often runs that one on the waker's core, so the
     * waker seems stuck and loses its task, and the two keep changing places. So while another worker is awake, this one
     * watches for a few short sleeps, even if it has not yet seen that worker move.
     */
    private boolean isWatchNeeded() {
        for (Worker other : pool.workers) {
            if (other != self && (other.hasRunNext() || hasMoved(other))) {
                return true;
            }
        }
        return watchNanos < MAX_WATCH_NANOS && pool.awakeCount() > 1;
    }
}
