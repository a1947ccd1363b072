package dev.weft;

import dev.weft.internal.monitor.Monitoring;
import dev.weft.internal.task.ScopeState;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The owner of some tasks. It ends only when they all have, and cancelling it cancels them. Any thread may use it.
 *
 * <pre>{@code
 * Weft.scope(scope -> {
 *     scope.launch(() -> System.out.println("one"));
 *     scope.launch(() -> System.out.println("two"));
 * });
 * // Both tasks have ended here.
 * }</pre>
 *
 * <p>Most scopes last for one call: see {@link Weft#scope}, {@link Weft#supervise} and {@link Weft#run}. {@link #open}
 * makes one that lasts as long as an object, or the process.
 *
 * <p>A task runs on the scope's dispatcher, and inherits the coroutine-locals of the code that starts it. On {@link
 * Dispatchers#cpu()}, tasks start in no particular order.
 */
@Direct
public final class Scope implements AutoCloseable {
    /** Makes the scope that a body is given. */
    static final Function<ScopeState, Scope> OF_STATE = Scope::new;

    static {
        Monitoring.install();
    }

    final ScopeState state;

    private Scope(ScopeState state) {
        this.state = state;
    }

    /**
     * Makes a scope that belongs to no coroutine. When a task fails, {@code onFailure} gets the exception, on that task's
     * thread, and the other tasks go on.
     */
    public static Scope open(Executor executor, Consumer<? super Throwable> onFailure) {
        return new Scope(ScopeState.open(executor, Objects.requireNonNull(onFailure, "onFailure")));
    }

    /**
     * Starts a task with no result.
     *
     * @throws IllegalStateException if the scope has ended
     */
    public Task<@Nullable Void> launch(SuspendingRunnable<?> body) {
        return state.start(null, null, body, false);
    }

    /**
     * Starts a task with no result, and a name for dumps and reports.
     *
     * @throws IllegalStateException if the scope has ended
     */
    public Task<@Nullable Void> launch(String name, SuspendingRunnable<?> body) {
        return state.start(Objects.requireNonNull(name, "name"), null, body, false);
    }

    /**
     * Starts a task with no result, on the given dispatcher.
     *
     * @throws IllegalStateException if the scope has ended
     */
    public Task<@Nullable Void> launch(Executor executor, SuspendingRunnable<?> body) {
        return state.start(null, Objects.requireNonNull(executor, "executor"), body, false);
    }

    /**
     * Starts a task with no result, and a name for dumps and reports, on the given dispatcher.
     *
     * @throws IllegalStateException if the scope has ended
     */
    public Task<@Nullable Void> launch(String name, Executor executor, SuspendingRunnable<?> body) {
        return state.start(
                Objects.requireNonNull(name, "name"), Objects.requireNonNull(executor, "executor"), body, false);
    }

    /**
     * Starts a task with a result. Its failure counts whether or not anyone awaits it.
     *
     * @throws IllegalStateException if the scope has ended
     */
    public <T extends @Nullable Object> Task<T> async(SuspendingSupplier<T, ?> body) {
        return state.start(null, null, body, true);
    }

    /**
     * Starts a task with a result, and a name for dumps and reports. Its failure counts whether or not anyone awaits
     * it.
     *
     * @throws IllegalStateException if the scope has ended
     */
    public <T extends @Nullable Object> Task<T> async(String name, SuspendingSupplier<T, ?> body) {
        return state.start(Objects.requireNonNull(name, "name"), null, body, true);
    }

    /**
     * Starts a task with a result, on the given dispatcher. Its failure counts whether or not anyone awaits it.
     *
     * @throws IllegalStateException if the scope has ended
     */
    public <T extends @Nullable Object> Task<T> async(Executor executor, SuspendingSupplier<T, ?> body) {
        return state.start(null, Objects.requireNonNull(executor, "executor"), body, true);
    }

    /**
     * Starts a task with a result, and a name for dumps and reports, on the given dispatcher. Its failure counts
     * whether or not anyone awaits it.
     *
     * @throws IllegalStateException if the scope has ended
     */
    public <T extends @Nullable Object> Task<T> async(String name, Executor executor, SuspendingSupplier<T, ?> body) {
        return state.start(
                Objects.requireNonNull(name, "name"), Objects.requireNonNull(executor, "executor"), body, true);
    }

    /**
     * Makes a task that starts when it is first awaited, joined or turned into a future. If that has not happened when the
     * scope ends, it counts as cancelled, and never runs.
     */
    public <T extends @Nullable Object> Task<T> lazy(SuspendingSupplier<T, ?> body) {
        return state.lazy(body);
    }

    /** Cancels the scope's body and its tasks, including any that start later. It does not wait. */
    public void cancel() {
        state.cancel();
    }

    /** Cancels the scope, and lets it end with its last task. It does not wait; {@link #join} does. */
    @Override
    public void close() {
        state.seal();
        state.cancel();
    }

    /**
     * Waits until the scope has no tasks. Cancelling the caller ends the wait and leaves them alone.
     *
     * @throws IllegalStateException if the caller is one of them, or runs under one
     */
    @Suspends
    @Frameless
    public void join() {
        state.join();
    }
}
