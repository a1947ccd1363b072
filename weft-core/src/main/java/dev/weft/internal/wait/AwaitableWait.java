package dev.weft.internal.wait;

import dev.weft.Awaitable;
import dev.weft.Cancelled;
import dev.weft.Handle;
import dev.weft.Suspends;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Reach;
import dev.weft.internal.env.Uncaught;
import dev.weft.internal.job.AsyncTraces;
import dev.weft.internal.job.Failures;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.Wait;
import dev.weft.internal.util.Handles;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Holds a user's {@link Awaitable} to the rules of {@link Wait}: a second resume, a late one, or an exception from any of
 * its methods cannot disturb the job's next wait.
 */
public final class AwaitableWait<T extends @Nullable Object> extends Wait<T> implements Handle {
    private static final VarHandle JOB = Handles.field(MethodHandles.lookup(), "job", Job.class);

    private final Awaitable<T> awaitable;

    /** The waiting job. The one thread that swaps it for null has the right to end the wait. */
    @SuppressWarnings("UnusedVariable")
    private volatile @Nullable Job job;

    /** Takes the place of the result. Only the job's owner touches it. */
    private @Nullable Throwable failure;

    /** The thread that is inside {@code onSuspend}. It alone touches {@code transferee}. */
    private @Nullable Thread suspending;

    private @Nullable Handle transferee;

    public AwaitableWait(Job job, Awaitable<T> awaitable) {
        JOB.setRelease(this, job);
        this.awaitable = awaitable;
    }

    /** Waits for an awaitable. Cancellation ends the wait if the awaitable agrees. */
    @Suspends
    @Frameless
    public static <T extends @Nullable Object> T await(Awaitable<T> awaitable) {
        Job job = Job.checkpoint(Strand.current());
        if (awaitable.isReady()) {
            return job.ready(AsyncTraces.onResume(awaitable, job));
        }
        return job.park(new AwaitableWait<>(job, awaitable));
    }

    public boolean isBuiltIn() {
        return awaitable instanceof BuiltInAwaitable;
    }

    /** Takes the right to resume the job. Returns null if somebody else has. */
    public @Nullable Job take() {
        return (Job) JOB.getAndSet(this, (Job) null);
    }

    @Override
    public void register(Job waiter) {
        Handle next = suspend();
        if (next != null) {
            Uncaught.run(next::resume);
        }
    }

    /** Registers, and returns the handle that the caller is to resume next, if any. */
    public @Nullable Handle suspend() {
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
    public boolean withdraw() {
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
    protected Cancelled cancelled() {
        return failure instanceof Cancelled cancelled ? cancelled : new Cancelled();
    }

    @Override
    protected T result() {
        if (failure != null) {
            throw Failures.propagate(failure);
        }
        return awaitable.onResume();
    }

    @Override
    protected boolean withdrawRunsUserCode() {
        return !isBuiltIn();
    }

    @Override
    public Reach reach(Environment environment) {
        return awaitable instanceof BuiltInAwaitable<?> builtIn ? builtIn.reach(environment) : Reach.OUTSIDE;
    }

    @Override
    public String toString() {
        return awaitable.toString();
    }
}
