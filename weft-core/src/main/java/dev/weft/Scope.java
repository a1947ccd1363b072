package dev.weft;

import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The owner of some tasks. It ends only when they all have, and cancelling it cancels them. Any thread may use it.
 *
 * <p>Most scopes last for one call: see {@link Weft#scope}, {@link Weft#supervise} and {@link Weft#run}. {@link #open}
 * makes one that lasts as long as an object, or the process.
 *
 * <p>A task runs on the scope's dispatcher, and inherits the coroutine-locals of the code that starts it. On {@link
 * Dispatchers#cpu()}, tasks start in no particular order.
 */
@Direct
public final class Scope extends Family implements AutoCloseable {
    final Context context;
    private volatile boolean dismissed;

    Scope(@Nullable Job owner, Context context, @Nullable Consumer<? super Throwable> supervisor) {
        super(owner, supervisor);
        this.context = context;
    }

    /**
     * Makes a scope that belongs to no coroutine. When a task fails, {@code onFailure} gets the exception, on that task's
     * thread, and the other tasks go on.
     */
    public static Scope open(Executor executor, Consumer<? super Throwable> onFailure) {
        return new Scope(null, Context.ofThread(executor), Objects.requireNonNull(onFailure, "onFailure"));
    }

    /**
     * Starts a task with no result.
     *
     * @throws IllegalStateException if the scope has ended
     */
    public Task<@Nullable Void> launch(SuspendingRunnable<?> body) {
        return start(null, inherited(), body, false);
    }

    /**
     * The same, with a name for dumps and reports.
     */
    public Task<@Nullable Void> launch(String name, SuspendingRunnable<?> body) {
        return start(Objects.requireNonNull(name, "name"), inherited(), body, false);
    }

    /**
     * The same, on another dispatcher.
     */
    public Task<@Nullable Void> launch(Executor executor, SuspendingRunnable<?> body) {
        return start(null, inherited().on(executor), body, false);
    }

    /**
     * The same, with a name and on another dispatcher.
     */
    public Task<@Nullable Void> launch(String name, Executor executor, SuspendingRunnable<?> body) {
        return start(Objects.requireNonNull(name, "name"), inherited().on(executor), body, false);
    }

    /**
     * Starts a task with a result. Its failure counts whether or not anyone awaits it.
     *
     * @throws IllegalStateException if the scope has ended
     */
    public <T extends @Nullable Object> Task<T> async(SuspendingSupplier<T, ?> body) {
        return start(null, inherited(), body, true);
    }

    /**
     * The same, with a name for dumps and reports.
     */
    public <T extends @Nullable Object> Task<T> async(String name, SuspendingSupplier<T, ?> body) {
        return start(Objects.requireNonNull(name, "name"), inherited(), body, true);
    }

    /**
     * The same, on another dispatcher.
     */
    public <T extends @Nullable Object> Task<T> async(Executor executor, SuspendingSupplier<T, ?> body) {
        return start(null, inherited().on(executor), body, true);
    }

    /**
     * The same, with a name and on another dispatcher.
     */
    public <T extends @Nullable Object> Task<T> async(String name, Executor executor, SuspendingSupplier<T, ?> body) {
        return start(Objects.requireNonNull(name, "name"), inherited().on(executor), body, true);
    }

    /**
     * Makes a task that starts when it is first awaited, joined or turned into a future. If that has not happened when the
     * scope ends, it counts as cancelled, and never runs.
     */
    public <T extends @Nullable Object> Task<T> lazy(SuspendingSupplier<T, ?> body) {
        return new TaskJob<T>(this, null, inherited(), body, true, true);
    }

    private Context inherited() {
        ThreadState thread = ThreadState.current();
        // A scope that an object owns may be older than the simulation that uses it, or outlive it.
        Context base = owner == null ? context.in(thread.environment) : context;
        Bindings launchers = thread.bindings();
        return launchers == null ? base : base.with(launchers);
    }

    private <T extends @Nullable Object> Task<T> start(
            @Nullable String name, Context taskContext, Object body, boolean hasResult) {
        TaskJob<T> task = new TaskJob<>(this, name, taskContext, body, hasResult, false);
        if (!adopt(task)) {
            throw new IllegalStateException("Cannot start a task in a scope that has ended");
        }
        task.spawn();
        return task;
    }

    /** Cancels the scope's body and its tasks, including any that start later. It does not wait. */
    public void cancel() {
        dismissed = true;
        Cancellation.cancel(this);
    }

    /** Whether {@link #cancel} was called, as opposed to a cancellation that came from outside or from a failure. */
    boolean wasDismissed() {
        return dismissed;
    }

    /** Cancels the scope, and lets it end with its last task. It does not wait; {@link #join} does. */
    @Override
    public void close() {
        seal();
        cancel();
    }

    /**
     * Waits until the scope has no tasks. Cancelling the caller ends the wait and leaves them alone.
     *
     * @throws IllegalStateException if the caller is one of them, or runs under one
     */
    @Suspends
    @Frameless
    public void join() {
        Job job = Job.checkpoint(Strand.current());
        for (Job each = job; each instanceof TaskJob<?> task; each = task.parent.owner) {
            if (task.parent == this) {
                throw new IllegalStateException(job + " cannot join a scope that is waiting for it");
            }
        }
        job.park(new ScopeWait(job, this, true));
    }
}
