package dev.weft.internal.wait;

import dev.weft.Cancelled;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.EnvironmentFuture;
import dev.weft.internal.env.Reach;
import dev.weft.internal.env.Uncaught;
import dev.weft.internal.job.Failures;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.Wait;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A wait for a {@link CompletionStage}, which it is the listener of. */
public final class FutureWait<T extends @Nullable Object> extends Wait<T>
        implements BiFunction<T, @Nullable Throwable, @Nullable Void> {
    @SuppressWarnings("rawtypes") // A class literal is raw.
    private static final AtomicReferenceFieldUpdater<FutureWait, @Nullable Job> JOB =
            AtomicReferenceFieldUpdater.newUpdater(FutureWait.class, Job.class, "job");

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
    private @Nullable Throwable fromCancel;

    public FutureWait(Job job, CompletionStage<T> stage, @Nullable CompletableFuture<T> owned) {
        JOB.lazySet(this, job);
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
        Job taken = JOB.getAndSet(this, null);
        if (taken != null) {
            value = (T) result;
            failure = thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
            taken.resume();
        }
    }

    @Override
    public boolean withdraw() {
        if (owned != null) {
            try {
                cancelling = new Cancelled();
                // Either this completes it, or something else has, with a result that must not be lost.
                owned.cancel(true);
                if (owned.isDone()) {
                    return false;
                }
            } catch (Throwable thrown) {
                fromCancel = thrown;
            }
        }
        if (JOB.getAndSet(this, null) == null) {
            return false;
        }
        try {
            if (listener != null) {
                listener.leave(this);
            } else {
                SharedFutureListener.open(stage);
            }
        } catch (Error exhausted) {
            // The future merely holds on to this wait until it completes.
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
        Cancelled cancelled = cancelling != null ? cancelling : new Cancelled();
        if (fromCancel != null) {
            cancelled.addSuppressed(fromCancel);
        }
        return cancelled;
    }

    @Override
    @SuppressWarnings("NullAway")
    protected T result() {
        if (cancelling != null && failure instanceof CancellationException) {
            throw cancelled();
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
