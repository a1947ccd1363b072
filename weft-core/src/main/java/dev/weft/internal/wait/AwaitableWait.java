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
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * Holds a user's {@link Awaitable} to the rules of {@link Wait}: a second resume, a late one, or an exception from any of
 * its methods cannot disturb the job's next wait.
 */
public final class AwaitableWait<T extends @Nullable Object> extends Wait<T> implements Handle {
    @SuppressWarnings("rawtypes") // A class literal is raw.
    private static final AtomicReferenceFieldUpdater<AwaitableWait, @Nullable Job> JOB =
            AtomicReferenceFieldUpdater.newUpdater(AwaitableWait.class, Job.class, "job");

    private final Awaitable<T> awaitable;

    /** The waiting job. The one thread that swaps it for null has the right to end the wait. */
    @SuppressWarnings("UnusedVariable")
    private volatile @Nullable Job job;

    // What the awaitable threw, and whether it has been cancelled. Only the job's owner touches these two.
    private @Nullable Throwable failure;
    private boolean withdrawn;

    /** The thread that is inside {@code onSuspend}. It alone touches {@code transferee}. */
    private @Nullable Thread suspending;

    private @Nullable Handle transferee;

    public AwaitableWait(Job job, Awaitable<T> awaitable) {
        JOB.lazySet(this, job);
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
        return JOB.getAndSet(this, null);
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
        } catch (Throwable thrown) {
            failure = thrown;
        }
        withdrawn = true;
        return take() != null;
    }

    @Override
    protected Cancelled cancelled() {
        Cancelled cancelled = new Cancelled();
        if (failure != null) {
            Failures.merge(cancelled, failure);
        }
        return cancelled;
    }

    @Override
    protected T result() {
        if (withdrawn) {
            throw cancelled();
        }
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
    public boolean isPassive() {
        return isBuiltIn() && reach(Environment.REAL) != Reach.OUTSIDE;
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
