package dev.weft;

import dev.weft.internal.Handles;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Holds a user's {@link Awaitable} to the rules of {@link Wait}: a second resume, a late one, or an exception from any of
 * its methods cannot disturb the job's next wait.
 */
final class AwaitableWait<T extends @Nullable Object> extends Wait<T> implements Handle {
    private static final VarHandle JOB = Handles.field(MethodHandles.lookup(), "job", Job.class);

    final Awaitable<T> awaitable;

    /** Whoever takes it ends the wait. */
    @SuppressWarnings("UnusedVariable")
    private volatile @Nullable Job job;

    /** Takes the place of the result. Only the job's owner touches it. */
    private @Nullable Throwable failure;

    AwaitableWait(Job job, Awaitable<T> awaitable) {
        JOB.setRelease(this, job);
        this.awaitable = awaitable;
    }

    private @Nullable Job take() {
        return (Job) JOB.getAndSet(this, (Job) null);
    }

    @Override
    void register(Job waiter) {
        try {
            awaitable.onSuspend(this);
        } catch (Throwable thrown) {
            failure = thrown;
            resume();
        }
    }

    @Override
    public void resume() {
        Job taken = take();
        if (taken != null) {
            taken.resume();
        }
    }

    @Override
    boolean withdraw() {
        if (failure != null) {
            return false;
        }
        try {
            if (!awaitable.onCancel()) {
                return false;
            }
            failure = new Cancelled();
        } catch (Throwable thrown) {
            failure = Failures.merge(new Cancelled(), thrown);
        }
        return take() != null;
    }

    @Override
    Cancelled cancelled() {
        return failure instanceof Cancelled cancelled ? cancelled : new Cancelled();
    }

    @Override
    T result() {
        if (failure != null) {
            throw Failures.propagate(failure);
        }
        return awaitable.onResume();
    }

    @Override
    public String toString() {
        return awaitable.toString();
    }
}
