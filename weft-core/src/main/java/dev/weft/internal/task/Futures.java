package dev.weft.internal.task;

import dev.weft.SuspendingSupplier;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Uncaught;
import dev.weft.internal.util.LowMemory;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Gives the outcome of a task as a {@link CompletableFuture}. */
public final class Futures {
    private Futures() {}

    /** Runs a body in a scope of its own. If the future has been cancelled, a later failure has only the thread to go to. */
    public static <T extends @Nullable Object> CompletableFuture<T> start(
            Executor executor, SuspendingSupplier<T, ?> body) {
        CompletableFuture<T> future = Environment.current().newFuture();
        ScopeState scope = ScopeState.open(executor, failure -> {
            if (!future.completeExceptionally(failure)) {
                Uncaught.report(failure);
            }
        });
        TaskJob<T> task = scope.async(body);
        scope.seal();
        return link(task, future);
    }

    static <T extends @Nullable Object> CompletableFuture<T> of(TaskJob<T> task) {
        task.demand();
        return link(task, task.context.environment().newFuture());
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private static <T extends @Nullable Object> CompletableFuture<T> link(
            TaskJob<T> task, CompletableFuture<T> future) {
        Joiner<@Nullable Void> completer = new Joiner<>() {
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
        };
        if (!task.addJoiner(completer)) {
            completer.fire();
        }
        future.handle((result, failure) -> {
            if (!task.isDone()) {
                task.cancel();
            }
            return task;
        });
        return future;
    }
}
