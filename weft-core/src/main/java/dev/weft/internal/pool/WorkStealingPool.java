package dev.weft.internal.pool;

import dev.weft.internal.env.Environment;
import dev.weft.internal.env.WeftThread;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The scheduler behind {@code Dispatchers.cpu()}. It has a fixed number of {@link Worker}s, and as many threads as it
 * takes to keep them going. Work that a worker creates stays with that worker unless an idle one steals it; work from
 * other threads goes through one shared queue. {@link IdleWorkers} decides who is awake, and the {@link StallMonitor}
 * replaces a worker whose thread is stuck.
 *
 * <p>Each method that queues a task either throws and has not queued it, or returns and the task will run. That holds
 * even when the caller's stack or the heap runs out part of the way through.
 */
public final class WorkStealingPool implements Executor {
    final String name;
    final long keepAliveNanos;
    final SharedQueue shared = new SharedQueue();
    final AbandonedWorkers abandoned = new AbandonedWorkers();
    final IdleWorkers idle;
    final StallMonitor monitor;
    final Throttle throttle;

    /** The array is never changed, only replaced. */
    volatile Worker[] workers;

    private final int size;
    private final Consumer<Thread> starter;

    /** Under the lock of {@link #idle}. */
    private int threadsStarted;

    public WorkStealingPool(String name, int size) {
        this(name, size, WeftThread.KEEP_ALIVE_NANOS, StallMonitor.MAX_DISPLACED, Thread::start);
    }

    /** For tests, which need small limits, and threads that fail to start or whose part they play themselves. */
    WorkStealingPool(String name, int size, long keepAliveNanos, int maxDisplaced, Consumer<Thread> starter) {
        this.starter = starter;
        this.name = name;
        this.size = size;
        this.keepAliveNanos = keepAliveNanos;
        Worker[] first = new Worker[size];
        for (int i = 0; i < size; i++) {
            first[i] = new Worker(this, i);
        }
        workers = first;
        idle = new IdleWorkers(this, first);
        throttle = new Throttle(size);
        monitor = new StallMonitor(this, maxDisplaced);
    }

    /** Queues a task behind those that are ready. */
    @Override
    public void execute(Runnable task) {
        Objects.requireNonNull(task, "task");
        Worker worker = currentWorker();
        if (worker != null) {
            worker.offer(task, worker.ready);
        } else if (!Environment.divert(this, task)) {
            executeShared(task);
        }
    }

    void executeShared(Runnable task) {
        monitor.keepAlive();
        shared.add(task);
        try {
            idle.signal();
        } catch (Error noWakeUp) {
            // The task is queued, so this call has succeeded. The monitor will wake a worker.
        }
    }

    /** Queues a task that must not be lost, after one of the other methods has failed to. */
    public void executeWithoutMemory(SelfLinking task) {
        shared.addWithoutMemory(task);
        try {
            idle.signal();
            monitor.keepAlive();
        } catch (Error noWakeUp) {
            // As above.
        }
    }

    /** Queues a new task. A worker runs its newest first, so a tree of tasks unfolds depth first and stays small. */
    public void spawn(Runnable task) {
        Worker worker = currentWorker();
        if (worker == null) {
            execute(task);
        } else {
            worker.offer(task, worker.spawned);
        }
    }

    /** Queues a task that the running one has woken, to run next, while what they share is still in this cache. */
    public void wake(Runnable task) {
        Worker worker = currentWorker();
        if (worker == null) {
            execute(task);
        } else {
            worker.runNext(task);
        }
    }

    /** Queues the running task, which is giving others a turn. */
    public void requeue(Runnable task) {
        Worker worker = currentWorker();
        if (worker == null) {
            execute(task);
        } else {
            worker.requeue(task);
        }
    }

    public int size() {
        return size;
    }

    /** How many workers are running or looking for work. Like the next count, it is an estimate. */
    public int awakeCount() {
        return size - idle.asleepCount();
    }

    public long queuedCount() {
        long queued = shared.size() + abandoned.queuedCount();
        for (Worker worker : workers) {
            queued += worker.queuedCount();
        }
        return queued;
    }

    /** The worker of the current thread, unless that has none in this pool or has been displaced. */
    private @Nullable Worker currentWorker() {
        Worker worker = Thread.currentThread() instanceof WorkerThread thread ? thread.worker : null;
        return worker != null && worker.pool == this && !worker.retired ? worker : null;
    }

    /** Takes a task that belongs to no worker. */
    @Nullable
    Runnable pollShared() {
        Runnable task = shared.poll();
        return task != null ? task : abandoned.pollNewest();
    }

    /** Wakes a worker if a task is waiting that nobody may be about to take. This never throws. */
    void signalLeftovers() {
        try {
            if (hasQueuedWork()) {
                idle.signal();
            } else if (hasRunNext()) {
                idle.signalRunNext();
            }
        } catch (Error noWakeUp) {
            // The monitor will try again.
        }
    }

    /** Whether any queue holds a task. The run-next slots of workers that are awake do not count. */
    boolean hasQueuedWork() {
        for (Worker worker : workers) {
            if (worker.hasQueued() || (worker.hasRunNext() && worker.thread == null)) {
                return true;
            }
        }
        return !shared.isEmpty() || !abandoned.isEmpty();
    }

    boolean hasRunNext() {
        for (Worker worker : workers) {
            if (worker.hasRunNext()) {
                return true;
            }
        }
        return false;
    }

    /** Retires a worker whose thread is stuck, and has another take its place. Returns false if it is no longer stuck. */
    boolean displace(Worker stuck) {
        if (!idle.retire(stuck, new Worker(this, stuck.index))) {
            return false;
        }
        abandoned.add(stuck);
        signalLeftovers();
        return true;
    }

    /** Only {@link IdleWorkers} calls this and the next method, under its lock. */
    void replace(Worker successor) {
        Worker[] changed = workers.clone();
        changed[successor.index] = successor;
        workers = changed;
    }

    WorkerThread startThread() {
        String threadName = WeftThread.numbered(name, ++threadsStarted);
        return start(() -> new WorkerThread(this, threadName));
    }

    <T extends WeftThread> T start(Supplier<T> constructor) {
        T thread = WeftThread.detached(constructor);
        starter.accept(thread);
        return thread;
    }
}
