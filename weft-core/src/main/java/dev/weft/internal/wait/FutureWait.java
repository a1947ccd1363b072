package dev.weft.internal.wait;

import dev.weft.Cancelled;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.EnvironmentFuture;
import dev.weft.internal.env.Reach;
import dev.weft.internal.env.Uncaught;
import dev.weft.internal.job.Failures;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.Wait;
import dev.weft.internal.util.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A wait for a {@link CompletionStage}, which it is the listener of. */
public final class FutureWait<T extends @Nullable Object> extends Wait<T>
        implements BiFunction<T, @Nullable Throwable, @Nullable Void> {
    private static final VarHandle JOB = Handles.field(MethodHandles.lookup(), "job", Job.class);

    private final CompletionStage<T> stage;

    /** The same object as {@code stage}, if cancelling the wait is to cancel it. */
    private final @Nullable CompletableFuture<T> owned;

    /** The waiting job. The one thread that swaps it for null has the right to end the wait. */
    @SuppressWarnings("UnusedVariable")
    private volatile @Nullable Job job;

    private @Nullable SharedFutureListener listener;
    private @Nullable T value;
    private @Nullable Throwable failure;
    private @Nullable Cancelled cancelling;

    public FutureWait(Job job, CompletionStage<T> stage, @Nullable CompletableFuture<T> owned) {
        JOB.setRelease(this, job);
        this.stage = stage;
        this.owned = owned;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void register(Job waiter) {
        try {
            listener = SharedFutureListener.join(stage, this);
            if (listener == null) {
                stage.handle(this);
            }
        } catch (Throwable thrown) {
            complete(null, thrown);
        }
    }

    @Override
    public @Nullable Void apply(T result, @Nullable Throwable thrown) {
        complete(result, thrown);
        return null;
    }

    @SuppressWarnings("unchecked")
    void complete(@Nullable Object result, @Nullable Throwable thrown) {
        Job taken = (Job) JOB.getAndSet(this, (Job) null);
        if (taken != null) {
            value = (T) result;
            failure = thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
            taken.resume();
        }
    }

    @Override
    public boolean withdraw() {
        if (owned != null) {
            cancelling = new Cancelled();
            try {
                // Either this completes it, or something else has, with a result that must not be lost.
                owned.cancel(true);
                if (owned.isDone()) {
                    return false;
                }
            } catch (Throwable thrown) {
                cancelling.addSuppressed(thrown);
            }
        }
        if ((Job) JOB.getAndSet(this, (Job) null) == null) {
            return false;
        }
        if (listener != null) {
            listener.leave(this);
        } else {
            SharedFutureListener.open(stage);
        }
        return true;
    }

    @Override
    protected boolean abandon() {
        if (owned != null) {
            try {
                owned.cancel(true);
            } catch (Throwable thrown) {
                Uncaught.report(thrown);
            }
        }
        return false;
    }

    @Override
    protected Cancelled cancelled() {
        return cancelling != null ? cancelling : new Cancelled();
    }

    @Override
    @SuppressWarnings("NullAway")
    protected T result() {
        if (cancelling != null && failure instanceof CancellationException) {
            throw cancelling;
        }
        if (failure != null) {
            throw Failures.propagate(failure);
        }
        return value;
    }

    @Override
    public boolean commits() {
        return owned != null;
    }

    @Override
    protected boolean withdrawRunsUserCode() {
        return owned != null;
    }

    @Override
    public Reach reach(Environment environment) {
        return Reach.insideIf(stage instanceof EnvironmentFuture future && future.belongsTo(environment));
    }

    @Override
    public String toString() {
        return "a future";
    }
}
