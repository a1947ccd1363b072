package dev.weft;

import dev.weft.internal.Handles;
import dev.weft.internal.Uncaught;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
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

    /** The thread that is inside {@code onSuspend}. It alone touches {@code transferee}. */
    private @Nullable Thread suspending;

    private @Nullable Handle transferee;

    AwaitableWait(Job job, Awaitable<T> awaitable) {
        JOB.setRelease(this, job);
        this.awaitable = awaitable;
    }

    @Nullable
    Job take() {
        return (Job) JOB.getAndSet(this, (Job) null);
    }

    @Override
    void register(Job waiter) {
        Handle next = suspend();
        if (next != null) {
            Uncaught.run(next::resume);
        }
    }

    /** Registers, and returns the handle that the caller is to resume next, if any. */
    @Nullable
    Handle suspend() {
        suspending = Thread.currentThread();
        try {
            awaitable.onSuspend(this);
        } catch (Throwable thrown) {
            failure = thrown;
            resume();
        }
        suspending = null;
        Handle next = transferee;
        transferee = null;
        return next;
    }

    @Override
    public void transferTo(Handle next) {
        Objects.requireNonNull(next, "next");
        if (suspending == Thread.currentThread() && transferee == null && next != this) {
            transferee = next;
        } else {
            next.resume();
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
