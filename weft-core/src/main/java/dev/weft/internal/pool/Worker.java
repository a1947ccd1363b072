package dev.weft.internal.pool;

import dev.weft.internal.env.DispatcherThread;
import dev.weft.internal.env.Uncaught;
import dev.weft.internal.util.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One thread of a {@link WorkStealingPool}. It prefers its run-next slot, and then takes turns between its ready tasks,
 * oldest first, and its new ones, newest first. Nothing starves: the slot gets only so many turns in a row, and every so
 * often {@link #neglected} looks where those rules never would.
 *
 * <p>Other threads may poll the two queues, empty the slot, and read {@code turns}. The rest is this thread's own.
 */
final class Worker extends DispatcherThread {
    private static final VarHandle NEXT = Handles.field(MethodHandles.lookup(), "next", Runnable.class);
    private static final VarHandle TURNS = Handles.field(MethodHandles.lookup(), "turns", int.class);

    private static final int MAX_RUN_NEXT_STREAK = 3;
    private static final int FAIRNESS_TURNS = 61;
    private static final long FAIRNESS_NANOS = 500_000;

    /** Also how long a task must sit in a run-next slot before it is stolen. */
    private static final long SEARCH_NANOS = 10_000;

    /** Stolen work that is over this soon cost more to move than to do. */
    private static final long FRUITLESS_NANOS = 4_000;

    private static final long MAX_PATIENCE_NANOS = 32_000;

    /** A worker with this many tasks waiting needs help, however short they are. */
    private static final int BACKLOG = 8;

    private static final long MIN_WATCH_NANOS = 20_000;
    private static final long MAX_WATCH_NANOS = 640_000;

    final WorkStealingPool pool;
    final WorkQueue ready = new WorkQueue();
    final WorkQueue spawned = new WorkQueue();

    /** Changed by {@link IdleWorkers}. */
    volatile boolean asleep = true;

    private volatile @Nullable Runnable next;
    private volatile boolean started;
    private final int index;

    @SuppressWarnings("UnusedVariable") // Read by thieves, through TURNS.
    private int turns;

    /** The turns of the other workers when this one last looked; one whose count stands still is in a long task. */
    private final int[] turnsSeen;

    private int streak;
    private int untilFairness = FAIRNESS_TURNS;
    private long lastFairness;
    private boolean preferSpawned;
    private long watchNanos = MIN_WATCH_NANOS;
    private long patienceNanos;
    private long foundWorkAt;

    /** Whether the last search ended by taking one of another worker's few tasks. */
    private boolean stoleFromShortQueue;

    Worker(WorkStealingPool pool, String name, int index) {
        super(name, null);
        this.pool = pool;
        this.index = index;
        this.turnsSeen = new int[pool.workers.length];
    }

    void unpark() {
        if (started) {
            LockSupport.unpark(this);
        } else {
            started = true;
            start();
        }
    }

    boolean hasRunNext() {
        return next != null;
    }

    private boolean hasNothingWaiting() {
        return next == null && ready.isEmpty() && spawned.isEmpty();
    }

    private boolean hasBacklog() {
        return ready.size() + spawned.size() >= BACKLOG;
    }

    /**
     * Queues a task that this worker made. If nothing else is waiting, it goes in the run-next slot, since its maker
     * often waits for it at once and it then runs best on this core. Otherwise another worker is woken to help.
     */
    void offer(Runnable task, WorkQueue queue) {
        if (hasNothingWaiting()) {
            runNext(task);
        } else {
            queue.push(task);
            pool.idle.signal();
        }
    }

    void runNext(Runnable task) {
        if (next == null) {
            next = task;
            pool.idle.signalRunNext();
        } else {
            ready.push(task);
            pool.idle.signal();
        }
    }

    /**
     * Queues a task that has yielded. It may have run for long, so neglected work goes ahead of it. No other worker is
     * woken if it is the only task here.
     */
    void requeue(Runnable task) {
        Runnable other = neglected();
        if (other != null) {
            ready.push(other);
        }
        boolean alone = hasNothingWaiting();
        ready.push(task);
        preferSpawned = true;
        if (!alone) {
            pool.idle.signal();
        }
    }

    @Override
    public void run() {
        boolean searching = true;
        while (true) {
            searching = !runOne(searching);
        }
    }

    /** In a method of its own, so that no variable holds the last task while the thread sleeps. */
    private boolean runOne(boolean searching) {
        Runnable task = searching ? search() : takeOwn();
        if (task == null) {
            pool.idle.startSearching();
            return false;
        }
        TURNS.setOpaque(this, turns + 1);
        Uncaught.run(task);
        Thread.interrupted();
        return true;
    }

    private @Nullable Runnable takeOwn() {
        Runnable task = null;
        if (--untilFairness == 0) {
            untilFairness = FAIRNESS_TURNS;
            task = neglected();
            if (task != null && !ready.isEmpty()) {
                // A task that yielded alone woke nobody, and now has to wait.
                pool.idle.signal();
            }
        }
        if (task == null && ++streak > MAX_RUN_NEXT_STREAK) {
            streak = 0;
            task = takeQueued();
        }
        if (task == null && next != null) {
            task = takeRunNext();
        }
        if (task == null) {
            streak = 0;
            task = takeQueued();
        }
        return task != null ? task : pool.shared.poll();
    }

    private @Nullable Runnable takeRunNext() {
        return (Runnable) NEXT.getAndSet(this, (Runnable) null);
    }

    private @Nullable Runnable takeQueued() {
        Runnable task = preferSpawned ? spawned.pop() : null;
        preferSpawned = task == null;
        if (task == null && (task = ready.poll()) != null) {
            ready.sweep();
        }
        return task != null ? task : spawned.pop();
    }

    /** A task from the shared queue; and now and then this worker's oldest new one, and one from a worker that is stuck. */
    private @Nullable Runnable neglected() {
        long now = System.nanoTime();
        if (now - lastFairness >= FAIRNESS_NANOS) {
            lastFairness = now;
            adopt(spawned.poll());
            spawned.sweep();
            adopt(stealFromStuck());
            noteTurns();
        }
        return pool.shared.poll();
    }

    private void adopt(@Nullable Runnable task) {
        if (task != null) {
            pool.execute(task);
        }
    }

    /** Looks for work, and sleeps, until there is some. */
    private Runnable search() {
        holdBack();
        while (true) {
            noteTurns();
            Runnable task = steal();
            for (long start = System.nanoTime(); task == null && System.nanoTime() - start < SEARCH_NANOS; ) {
                Thread.onSpinWait();
                task = steal();
            }
            if (task != null || (task = stealFromStuck()) != null) {
                watchNanos = MIN_WATCH_NANOS;
                foundWorkAt = stoleFromShortQueue ? System.nanoTime() : 0;
                if (pool.idle.stopSearching()) {
                    signalLeftovers();
                }
                return task;
            }
            sleep();
        }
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
        Runnable task = pool.shared.poll();
        for (int i = 1; task == null && i < turnsSeen.length; i++) {
            Worker other = pool.workers[(index + i) % turnsSeen.length];
            task = other.giveOldest();
            stoleFromShortQueue = task != null && !other.hasBacklog();
        }
        return task;
    }

    private @Nullable Runnable giveOldest() {
        Runnable task = ready.poll();
        return task != null ? task : spawned.poll();
    }

    private @Nullable Runnable stealFromStuck() {
        Runnable task = null;
        for (int i = 0; task == null && i < turnsSeen.length; i++) {
            Worker other = pool.workers[i];
            if (other != this && !hasMoved(other)) {
                task = other.hasRunNext() ? other.takeRunNext() : other.giveOldest();
                stoleFromShortQueue = task != null && !other.hasBacklog();
            }
        }
        return task;
    }

    private void noteTurns() {
        for (Worker other : pool.workers) {
            turnsSeen[other.index] = (int) TURNS.getOpaque(other);
        }
    }

    private boolean hasMoved(Worker other) {
        return turnsSeen[other.index] != (int) TURNS.getOpaque(other);
    }

    private void signalLeftovers() {
        if (pool.hasQueuedWork()) {
            pool.idle.signal();
        } else if (pool.hasRunNext()) {
            pool.idle.signalRunNext();
        }
    }

    /**
     * Whether this worker should sleep on a timer, to watch the others' run-next slots. Without a watcher, each use of
     * a slot wakes a worker. The kernel often runs that one on the waker's core, so the waker seems stuck and loses its
     * task, and the two keep changing places. So while another worker is awake, this one watches for a few short
     * sleeps, even if it has not yet seen that worker move.
     */
    private boolean isWatchNeeded() {
        for (Worker other : pool.workers) {
            if (other.hasRunNext() || hasMoved(other)) {
                return true;
            }
        }
        return watchNanos < MAX_WATCH_NANOS && pool.awakeCount() > 1;
    }

    /** Returns as a searcher again. */
    private void sleep() {
        ready.trim();
        spawned.trim();
        boolean watching = pool.idle.fallAsleep(this, isWatchNeeded());
        signalLeftovers();
        if (watching) {
            LockSupport.parkNanos(pool, watchNanos);
            watchNanos = Math.min(2 * watchNanos, MAX_WATCH_NANOS);
            pool.idle.stopWatching(this);
        }
        while (asleep) {
            Thread.interrupted();
            LockSupport.park(pool);
        }
    }
}
