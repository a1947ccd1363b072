package dev.weft.internal.pool;

import dev.weft.internal.env.Environment;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The scheduler behind {@code Dispatchers.cpu()}. Work that a {@link Worker} creates stays with that worker unless an
 * idle one steals it; work from other threads goes through one shared queue. {@link IdleWorkers} decides who is awake.
 */
public final class WorkStealingPool implements Executor {
    final Queue<Runnable> shared = new ConcurrentLinkedQueue<>();
    final Worker[] workers;
    final IdleWorkers idle;

    public WorkStealingPool(String name, int size) {
        workers = new Worker[size];
        for (int i = 0; i < size; i++) {
            workers[i] = new Worker(this, name + "-" + (i + 1), i);
        }
        idle = new IdleWorkers(workers);
    }

    /** Queues a task behind those that are ready. */
    @Override
    public void execute(Runnable task) {
        Objects.requireNonNull(task, "task");
        Worker worker = currentWorker();
        if (worker == null) {
            if (Environment.divert(this, task)) {
                return;
            }
            shared.add(task);
            idle.signal();
        } else {
            worker.offer(task, worker.ready);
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
        return workers.length;
    }

    /** How many workers are running or looking for work. Like the next count, it is an estimate. */
    public int awakeCount() {
        int awake = 0;
        for (Worker worker : workers) {
            awake += worker.asleep ? 0 : 1;
        }
        return awake;
    }

    public long queuedCount() {
        long queued = shared.size();
        for (Worker worker : workers) {
            queued += worker.ready.size() + worker.spawned.size() + (worker.hasRunNext() ? 1L : 0L);
        }
        return queued;
    }

    private @Nullable Worker currentWorker() {
        return Thread.currentThread() instanceof Worker worker && worker.pool == this ? worker : null;
    }

    /** Whether any queue holds a task. Run-next slots do not count. */
    boolean hasQueuedWork() {
        for (Worker worker : workers) {
            if (!worker.ready.isEmpty() || !worker.spawned.isEmpty()) {
                return true;
            }
        }
        return !shared.isEmpty();
    }

    boolean hasRunNext() {
        for (Worker worker : workers) {
            if (worker.hasRunNext()) {
                return true;
            }
        }
        return false;
    }
}
