package dev.weft.internal.task;

import dev.weft.SuspendingSupplier;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Uncaught;
import dev.weft.internal.util.LowMemory;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Gives the outcome of a task as a {@link CompletableFuture}. */
public final class Futures {
    private Futures() {}

    /**
     * Runs a body in a scope of its own. Everything is set up before the task can run, so that this thread does not race
     * with a worker for the same cache lines, and so that an error leaves nothing running.
     *
     * @param body a {@link SuspendingSupplier} if {@code hasResult}, and otherwise a {@code SuspendingRunnable}
     */
    public static <T extends @Nullable Object> CompletableFuture<T> start(
            Executor executor, Object body, boolean hasResult) {
        Link<T> link = new Link<>(Environment.current());
        ScopeState scope = ScopeState.open(executor, link);
        TaskJob<T> task = scope.newTask(null, null, body, hasResult, false);
        link.connect(task);
        scope.adopt(task);
        scope.seal();
        task.spawn();
        return link.future;
    }

    static <T extends @Nullable Object> CompletableFuture<T> of(TaskJob<T> task) {
        task.demand();
        Link<T> link = new Link<>(task.context.environment());
        link.connect(task);
        return link.future;
    }

    /** Listens to a task and to its future, and has whichever ends first end the other. */
    private static final class Link<T extends @Nullable Object> extends Joiner<@Nullable Void>
            implements Consumer<Throwable>, BiFunction<T, @Nullable Throwable, @Nullable Void> {
        final CompletableFuture<T> future;

        @SuppressWarnings("NullAway.Init") // It is set before anything can call the methods that use it.
        private TaskJob<T> task;

        Link(Environment environment) {
            future = environment == Environment.REAL ? new TaskFuture<>() : environment.newFuture();
        }

        @SuppressWarnings("FutureReturnValueIgnored")
        void connect(TaskJob<T> source) {
            task = source;
            future.handle(this);
            if (!source.addJoiner(this)) {
                fire();
            }
        }

        /** The future is complete. */
        @Override
        public @Nullable Void apply(T result, @Nullable Throwable failure) {
            if (!task.isDone()) {
                task.cancel();
            }
            return null;
        }

        /** The task has failed, in a scope of its own. If the future is complete, that has only the thread to go to. */
        @Override
        public void accept(Throwable failure) {
            if (!future.completeExceptionally(failure)) {
                Uncaught.report(failure);
            }
        }

        @Override
        protected void fire() {
            while (true) {
                try {
                    task.complete(future);
                    return;
                } catch (OutOfMemoryError full) {
                    LowMemory.pause();
                }
            }
        }

        @Override
        protected @Nullable Void result() {
            return null;
        }

        @Override
        public String toString() {
            return task.toString();
        }
    }
}
