package dev.weft.internal.pool;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One place in a {@link WorkStealingPool}: the right to run tasks, and the queues that go with it. At most one {@link
 * WorkerThread} has it at a time. It prefers its run-next slot, and then takes turns between its ready tasks, oldest
 * first, and its new ones, newest first. Nothing starves: the slot gets only so many turns in a row, and every so often
 * {@link #adoptNeglected} looks where those rules never would.
 *
 * <p>Other threads may poll the two queues, empty the slot, and read {@code turns}. The rest belongs to the thread that
 * has the worker. That is why a worker is never taken from a stuck thread, which may wake and push at any moment. It is
 * <em>retired</em> instead: a new worker takes its place, and what is left in its queues is stolen.
 */
final class Worker {
    private static final AtomicReferenceFieldUpdater<Worker, @Nullable Runnable> NEXT =
            AtomicReferenceFieldUpdater.newUpdater(Worker.class, Runnable.class, "next");
    private static final AtomicIntegerFieldUpdater<Worker> TURNS =
            AtomicIntegerFieldUpdater.newUpdater(Worker.class, "turns");

    private static final int MAX_RUN_NEXT_STREAK = 3;
    private static final int FAIRNESS_TURNS = 61;
    private static final int MAX_TO_GIVE_AWAY = 256;

    /** The monitor ends a rest, unless it has retired the worker just as that began. */
    private static final long MAX_REST_NANOS = 50_000_000;

    final WorkStealingPool pool;
    final int index;
    final WorkQueue ready = new WorkQueue();
    final WorkQueue spawned = new WorkQueue();

    // These three change under the lock of IdleWorkers.
    volatile @Nullable WorkerThread thread;
    volatile boolean retired;

    @Nullable
    Worker nextAsleep;

    /** Whether its thread is parked for the {@link Throttle}. */
    volatile boolean resting;

    // These two are under the lock of AbandonedWorkers.
    @Nullable
    Worker olderAbandoned;

    @Nullable
    Worker newerAbandoned;

    private final Thief thief;
    private volatile @Nullable Runnable next;

    private volatile int turns;

    private int streak;
    private int untilFairness = FAIRNESS_TURNS;
    private int lastFairness;
    private boolean preferSpawned;

    Worker(WorkStealingPool pool, int index) {
        this.pool = pool;
        this.index = index;
        this.thief = new Thief(this);
    }

    /** How many tasks the worker has begun. While the count stands still, it is in one task or has none. */
    int turns() {
        return turns;
    }

    void beginTurn() {
        TURNS.lazySet(this, turns + 1);
    }

    boolean hasRunNext() {
        return next != null;
    }

    boolean hasQueued() {
        return !ready.isEmpty() || !spawned.isEmpty();
    }

    int queuedCount() {
        return ready.size() + spawned.size() + (next == null ? 0 : 1);
    }

    boolean hasNothingWaiting() {
        return next == null && !hasQueued();
    }

    /**
     * Queues a task that this worker made. If nothing else is waiting, it goes in the run-next slot, since its maker
     * often waits for it at once and it then runs best on this core. Otherwise another worker is woken to help.
     */
    void offer(Runnable task, WorkQueue queue) {
        if (hasNothingWaiting()) {
            runNext(task);
        } else {
            push(task, queue);
        }
    }

    void runNext(Runnable task) {
        if (next != null) {
            push(task, ready);
            return;
        }
        next = task;
        try {
            if (retired) {
                announce();
            } else {
                pool.idle.signalRunNext();
            }
        } catch (Error noWakeUp) {
            // The task is queued, so this call has succeeded. The monitor will wake a worker if need be.
        }
    }

    private void push(Runnable task, WorkQueue queue) {
        queue.push(task);
        try {
            announce();
        } catch (Error noWakeUp) {
            // As in runNext.
        }
    }

    /**
     * Lets other workers know of the tasks here. The monitor writes {@code retired} before it looks at the queues, and
     * the owner writes a queue before it reads {@code retired}, so one of them lists the worker as abandoned.
     */
    void announce() {
        if (retired) {
            pool.abandoned.add(this);
        }
        pool.idle.signal();
    }

    /**
     * Queues a task that has yielded. It may have run for long, so neglected work goes ahead of it. No other worker is
     * woken if it is the only task here.
     */
    void requeue(Runnable task) {
        adoptNeglected();
        Runnable other = hasRoom() ? pool.shared.poll() : null;
        if (other != null) {
            ready.push(other);
        }
        if (hasNothingWaiting()) {
            ready.push(task);
        } else {
            push(task, ready);
        }
        preferSpawned = true;
    }

    /**
     * The task to run now, from this worker or stolen. Null means that the thread should give the worker up.
     *
     * @param woken whether the worker has just been woken, and so counts as searching
     */
    @Nullable
    Runnable nextTask(boolean woken) {
        Runnable task = woken || retired ? null : takeOwn();
        if (task == null && (woken || (!retired && pool.idle.tryStartSearching()))) {
            task = thief.search();
        }
        return task;
    }

    private @Nullable Runnable takeOwn() {
        Runnable task = null;
        if (--untilFairness == 0) {
            untilFairness = FAIRNESS_TURNS;
            if (index >= pool.throttle.limit()) {
                rest();
            }
            adoptNeglected();
            task = pool.shared.poll();
            if (task != null && !ready.isEmpty()) {
                // A task that yielded alone woke nobody, and now has to wait.
                pool.signalLeftovers();
            }
        }
        if (task == null && ++streak > MAX_RUN_NEXT_STREAK) {
            streak = 0;
            task = takeQueued();
        }
        if (task == null && (task = takeRunNext()) == null) {
            streak = 0;
            task = takeQueued();
        }
        return task != null ? task : pool.pollShared();
    }

    /**
     * Gives this worker's tasks to the others, and parks until the {@link Throttle} lets it run again. It still counts as
     * awake, so nobody is woken in its place, and the monitor keeps ticking. A worker with a long queue has work of
     * its own, and does not rest.
     */
    private void rest() {
        if (queuedCount() > MAX_TO_GIVE_AWAY) {
            return;
        }
        for (Runnable task = giveAny(); task != null; task = giveAny()) {
            try {
                pool.shared.add(task);
            } catch (OutOfMemoryError full) {
                runNext(task); // The slot was emptied first.
                return;
            }
        }
        pool.signalLeftovers();
        resting = true;
        while (index >= pool.throttle.limit() && !retired) {
            Thread.interrupted();
            LockSupport.parkNanos(pool, MAX_REST_NANOS);
        }
        resting = false;
    }

    @Nullable
    Runnable takeRunNext() {
        return next == null ? null : NEXT.getAndSet(this, null);
    }

    /** The stuck thread may well be waiting for the task that it queued last, so that task runs first. */
    void inheritRunNext(Worker stuck) {
        next = stuck.takeRunNext();
    }

    @Nullable
    Runnable takeQueued() {
        Runnable task = preferSpawned ? spawned.pop() : null;
        preferSpawned = task == null;
        if (task == null && (task = ready.poll()) != null) {
            ready.sweep();
        }
        return task != null ? task : spawned.pop();
    }

    /** Gives another thread any one task: that in the run-next slot, or else the oldest. */
    @Nullable
    Runnable giveAny() {
        Runnable task = takeRunNext();
        if (task == null) {
            task = ready.poll();
        }
        return task != null ? task : spawned.poll();
    }

    /**
     * Once for each tick of the monitor, queues this worker's oldest new task, one from a stuck worker, and one from a
     * retired worker. While the monitor is not ticking, some worker is asleep, and that one is woken for them.
     */
    private void adoptNeglected() {
        int now = pool.monitor.ticks();
        if (now != lastFairness) {
            lastFairness = now;
            if (hasRoom()) {
                adopt(spawned.poll());
                spawned.sweep();
            }
            if (hasRoom()) {
                adopt(thief.stealFromStuck());
            }
            if (hasRoom()) {
                adopt(pool.abandoned.pollOldest());
            }
            thief.noteTurns();
        }
    }

    /** Whether a task can be adopted. If memory is short, it is better left where it is. */
    private boolean hasRoom() {
        try {
            ready.reserve();
            return true;
        } catch (OutOfMemoryError full) {
            return false;
        }
    }

    private void adopt(@Nullable Runnable task) {
        if (task != null) {
            offer(task, ready);
        }
    }

    /** Returns how long the thread should watch the other workers' run-next slots, or zero if there is no need. */
    long prepareToSleep() {
        try {
            ready.trim();
            spawned.trim();
        } catch (OutOfMemoryError full) {
            // The larger arrays still work.
        }
        return retired ? 0 : thief.nextWatchNanos();
    }
}
