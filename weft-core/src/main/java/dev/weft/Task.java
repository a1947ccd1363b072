package dev.weft;

import dev.weft.internal.channel.SelectClause;
import dev.weft.internal.job.Failures;
import dev.weft.internal.job.Job;
import dev.weft.internal.task.TaskJob;
import dev.weft.internal.task.TaskWait;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * A coroutine that a {@link Scope} started, and that runs at the same time as others. Use it to wait for the result, or
 * to cancel the work. Any thread may use it.
 *
 * <pre>{@code
 * int sum = Weft.scoped(scope -> {
 *     Task<Integer> left = scope.async(() -> 1);
 *     Task<Integer> right = scope.async(() -> 2);
 *     return left.await() + right.await();
 * });
 * }</pre>
 *
 * @param <T> the type of its result
 */
@Direct
public sealed interface Task<T extends @Nullable Object> permits TaskJob {
    /**
     * Waits for the result. A failure is thrown as it is if unchecked, and in a {@link
     * java.util.concurrent.CompletionException} if checked. Cancelling the caller ends the wait and leaves the task alone.
     *
     * @throws CancellationException if the task was cancelled, and the caller was not
     */
    @Suspends
    @Frameless
    default T await() {
        return TaskWait.await((TaskJob<T>) this);
    }

    /**
     * Waits for the result. A checked failure of the given type is thrown as it is, and any other checked one in a
     * {@link java.util.concurrent.CompletionException}. Cancelling the caller ends the wait and leaves the task alone.
     *
     * @throws CancellationException if the task was cancelled, and the caller was not
     */
    @Suspends
    default <X extends Exception> T await(Class<X> checked) throws X {
        Objects.requireNonNull(checked, "checked");
        try {
            return await();
        } catch (CompletionException wrapped) {
            throw Failures.unwrap(wrapped, checked);
        }
    }

    /** Waits for the task to end, however it does. Cancelling the caller ends the wait and leaves the task alone. */
    @Suspends
    @Frameless
    default void join() {
        TaskWait.join((TaskJob<T>) this);
    }

    /**
     * Asks the task to end, and does not wait. From now on its waiting operations throw {@link Cancelled}, as do those of
     * its children. A task that has yet to run still starts, so that its {@code finally} blocks release what it was
     * given; only a lazy one does not.
     */
    void cancel();

    /** Whether the task has ended, with a result, a failure or a cancellation. */
    boolean isDone();

    /** A future of the outcome. Cancelling or completing that future cancels the task. */
    CompletableFuture<T> toFuture();

    /** A clause for {@link Select} that acts as {@link #await()}, and gives the result to the handler. */
    default <R extends @Nullable Object, E extends Throwable> Clause<R, E> onAwait(
            SuspendingFunction<? super T, ? extends R, E> handler) {
        return new SelectClause.Await<>((TaskJob<T>) this, SelectClause.Shape.FUNCTION, handler);
    }

    /** A clause for {@link Select} that acts as {@link #await()}, and gives the result to a handler with no result. */
    default <E extends Throwable> Clause<@Nullable Void, E> onAwaitDo(SuspendingConsumer<? super T, E> handler) {
        return new SelectClause.Await<>((TaskJob<T>) this, SelectClause.Shape.CONSUMER, handler);
    }

    /** Awaits each task in turn, and returns the results in that order. Cancelling the caller ends only the wait. */
    @Suspends
    static <T extends @Nullable Object> List<T> awaitAll(Collection<? extends Task<? extends T>> tasks) {
        List<Task<? extends T>> all = List.copyOf(Objects.requireNonNull(tasks, "tasks"));
        Job.checkpoint(Strand.current());
        all.forEach(task -> ((TaskJob<?>) task).demand());
        List<T> results = new ArrayList<>(all.size());
        for (int i = 0; i < all.size(); i++) {
            results.add(all.get(i).await());
        }
        return results;
    }

    /**
     * Runs the bodies at once, and returns the result of the first to give one. The rest are cancelled and waited for,
     * and their results discarded. A failure of any of them is thrown, as from a scope. Cancelling the caller cancels
     * them all.
     */
    @Suspends
    static <T extends @Nullable Object> T race(Collection<? extends SuspendingSupplier<? extends T, ?>> bodies) {
        return Race.run(List.copyOf(Objects.requireNonNull(bodies, "bodies")));
    }

    /**
     * Runs the bodies at once, and returns the result of the first to give one. The rest are cancelled and waited for,
     * and their results discarded. A failure of any of them is thrown, as from a scope. Cancelling the caller cancels
     * them all.
     */
    @Suspends
    @SafeVarargs
    @SuppressWarnings("varargs")
    static <T extends @Nullable Object> T race(SuspendingSupplier<? extends T, ?>... bodies) {
        return Race.run(List.of(bodies));
    }
}
