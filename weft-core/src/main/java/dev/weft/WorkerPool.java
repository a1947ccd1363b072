package dev.weft;

import dev.weft.internal.task.ScopeState;
import dev.weft.internal.task.WorkerSlots;
import dev.weft.internal.util.Bodies;
import dev.weft.internal.util.Durations;
import dev.weft.runtime.Direct;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Runs jobs on a limited number of workers, oldest first. A job keeps its worker while it is suspended. The pool grows
 * to its core size, then fills its queue, then grows to its maximum size, and is then full.
 *
 * <pre>{@code
 * Weft.scope(scope -> {
 *     WorkerPool pool = WorkerPool.builder(2, 4).queueBound(100).build(scope);
 *     Task<Integer> length = pool.submit(() -> "weft".length());
 *     System.out.println(length.await());
 * });
 * }</pre>
 *
 * <p>Each job is a task of the pool's {@link Scope}, which therefore waits for it, deals with its failure, and can cancel
 * it. An idle pool holds no task, thread or timer, so it never keeps that scope from ending.
 */
@Direct
public final class WorkerPool {
    /** What {@link #submit} does when the pool is full. */
    public enum WhenFull {
        /** Waits for room. */
        WAIT,
        /** Throws {@link RejectedExecutionException}. */
        REJECT,
        /** Runs the job without a worker, and waits for it to end. */
        CALLER_RUNS,
        /** Cancels the new job. */
        DISCARD,
        /** Cancels the oldest queued job to make room; with no queue, the new job. */
        DISCARD_OLDEST
    }

    private final Scope scope;
    private final WhenFull whenFull;
    private final WorkerSlots slots;

    private WorkerPool(Scope scope, WhenFull whenFull, WorkerSlots slots) {
        this.scope = scope;
        this.whenFull = whenFull;
        this.slots = slots;
    }

    /** Begins a pool that keeps {@code coreSize} workers once it has them, and never has more than {@code maxSize}. */
    public static Builder builder(int coreSize, int maxSize) {
        if (coreSize < 0) {
            throw new IllegalArgumentException("coreSize must not be negative: " + coreSize);
        }
        if (maxSize < Math.max(1, coreSize)) {
            throw new IllegalArgumentException("maxSize must be positive, and at least coreSize: " + maxSize);
        }
        return new Builder(coreSize, maxSize);
    }

    /**
     * Hands over a job, and returns its task. A job that is cancelled before it has a worker never runs. Cancelling the
     * caller ends a wait for room, with nothing submitted; under {@link WhenFull#CALLER_RUNS}, it cancels the job.
     *
     * @throws RejectedExecutionException if the pool is shut down first, or is full under {@link WhenFull#REJECT}
     * @throws IllegalStateException if the scope has ended
     */
    @Suspends
    public <T extends @Nullable Object> Task<T> submit(SuspendingSupplier<T, ?> body) {
        Task<T> task = slots.<T>submit(body, true);
        return task != null ? task : overflow(body);
    }

    /**
     * Hands over a job with no result, and returns its task. A job that is cancelled before it has a worker never runs.
     * Cancelling the caller ends a wait for room, with nothing submitted; under {@link WhenFull#CALLER_RUNS}, it
     * cancels the job.
     *
     * @throws RejectedExecutionException if the pool is shut down first, or is full under {@link WhenFull#REJECT}
     * @throws IllegalStateException if the scope has ended
     */
    @Suspends
    public Task<@Nullable Void> submit(SuspendingRunnable<?> body) {
        Task<@Nullable Void> task = slots.<@Nullable Void>submit(body, false);
        return task != null ? task : this.<@Nullable Void>overflow(Bodies.returningNull(body));
    }

    @Suspends
    private <T extends @Nullable Object> Task<T> overflow(SuspendingSupplier<T, ?> body) {
        if (whenFull == WhenFull.REJECT) {
            throw new RejectedExecutionException("No room in " + slots);
        }
        if (whenFull != WhenFull.CALLER_RUNS) {
            Task<T> discarded = scope.lazy(body);
            discarded.cancel();
            return discarded;
        }
        Task<T> task = scope.async(body);
        try {
            task.join();
        } catch (Cancelled cancelled) {
            task.cancel();
            throw cancelled;
        }
        return task;
    }

    /** Refuses new jobs, including those that wait for room, and lets accepted ones finish. It does not wait. */
    public void shutdown() {
        slots.shutdown();
    }

    /**
     * Shuts down, and waits until every queued and running job has given up its worker. Cancellation ends the wait,
     * and leaves the jobs alone; the pool is shut down even if the caller was cancelled beforehand.
     *
     * @throws IllegalStateException if the caller is one of those jobs
     */
    @Suspends
    public void drain() {
        Object self = Weft.self();
        if (slots.isRunning(self)) {
            throw new IllegalStateException(self + " cannot drain the pool that runs it; call shutdown");
        }
        shutdown();
        Weft.await(slots.new Drained());
    }

    /** How many workers there are, busy or idle. */
    public int size() {
        return slots.size();
    }

    /** How many accepted jobs wait for a worker. */
    public int queued() {
        return slots.queued();
    }

    @Override
    public String toString() {
        return slots.toString();
    }

    /** The settings of a pool. */
    public static final class Builder {
        private final int coreSize;
        private final int maxSize;
        private int queueBound;
        private long idleNanos = Duration.ofMinutes(1).toNanos();
        private WhenFull whenFull = WhenFull.WAIT;

        private Builder(int coreSize, int maxSize) {
            this.coreSize = coreSize;
            this.maxSize = maxSize;
        }

        /** How many jobs may wait for a worker. The default, zero, hands each job straight to one. */
        public Builder queueBound(int bound) {
            if (bound < 0) {
                throw new IllegalArgumentException("bound must not be negative: " + bound);
            }
            queueBound = bound;
            return this;
        }

        /** How long a worker beyond the core size may be idle. The default is a minute. */
        public Builder idleExpiry(Duration expiry) {
            idleNanos = Durations.toNanos(expiry, "expiry");
            return this;
        }

        /** What {@link WorkerPool#submit} does when the pool is full. The default is {@link WhenFull#WAIT}. */
        public Builder whenFull(WhenFull policy) {
            whenFull = Objects.requireNonNull(policy, "policy");
            return this;
        }

        /** Makes a pool whose jobs are tasks of this scope. */
        public WorkerPool build(Scope scope) {
            ScopeState state = Objects.requireNonNull(scope, "scope").state;
            return new WorkerPool(
                    scope, whenFull, new WorkerSlots(state, whenFull, coreSize, maxSize, queueBound, idleNanos));
        }
    }
}
