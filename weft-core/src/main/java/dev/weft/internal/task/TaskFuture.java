package dev.weft.internal.task;

import dev.weft.internal.job.ThreadState;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The future of a task. It differs from any other only in that a thread spins briefly before it parks for the result. */
public final class TaskFuture<T extends @Nullable Object> extends CompletableFuture<T> implements BooleanSupplier {
    TaskFuture() {}

    /** Whether it is done. */
    @Override
    public boolean getAsBoolean() {
        return isDone();
    }

    private void spin() {
        if (!isDone()) {
            ThreadState.current().spinForTask(this);
        }
    }

    @Override
    public T join() {
        spin();
        return super.join();
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        spin();
        return super.get();
    }
}
