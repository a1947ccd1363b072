package dev.weft;

import dev.weft.internal.Handles;
import dev.weft.internal.Uncaught;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A wait for a {@link CompletionStage}, which it is the listener of. */
final class FutureWait<T extends @Nullable Object> extends Wait<T>
        implements BiFunction<T, @Nullable Throwable, @Nullable Void> {
    private static final VarHandle JOB = Handles.field(MethodHandles.lookup(), "job", Job.class);

    final CompletionStage<T> stage;

    /** The same object as {@code stage}, if cancelling the wait is to cancel it. */
    private final @Nullable CompletableFuture<T> owned;

    /** Whoever takes it ends the wait. */
    @SuppressWarnings("UnusedVariable")
    private volatile @Nullable Job job;

    private @Nullable Relay relay;
    private @Nullable T value;
    private @Nullable Throwable failure;
    private @Nullable Cancelled cancelling;

    FutureWait(Job job, CompletionStage<T> stage, @Nullable CompletableFuture<T> owned) {
        JOB.setRelease(this, job);
        this.stage = stage;
        this.owned = owned;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    void register(Job waiter) {
        try {
            relay = Relay.join(stage, this);
            if (relay == null) {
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
    boolean withdraw() {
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
        if (relay != null) {
            relay.leave(this);
        } else {
            Relay.open(stage);
        }
        return true;
    }

    @Override
    boolean abandon() {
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
    Cancelled cancelled() {
        return cancelling != null ? cancelling : new Cancelled();
    }

    @Override
    @SuppressWarnings("NullAway")
    T result() {
        if (cancelling != null && failure instanceof CancellationException) {
            throw cancelling;
        }
        if (failure != null) {
            throw Failures.propagate(failure);
        }
        return value;
    }

    @Override
    boolean commits() {
        return isOwned();
    }

    boolean isOwned() {
        return owned != null;
    }

    @Override
    public String toString() {
        return "a future";
    }
}
