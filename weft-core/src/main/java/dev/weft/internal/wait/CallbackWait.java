package dev.weft.internal.wait;

import dev.weft.Callback;
import dev.weft.Cancelled;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Reach;
import dev.weft.internal.env.Uncaught;
import dev.weft.internal.job.Failures;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.Wait;
import dev.weft.internal.util.Headroom;
import dev.weft.internal.util.SpinLock;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The wait of a {@code Weft.suspend}. The callback may be called before the job has decided to park. */
public final class CallbackWait<T extends @Nullable Object> extends Wait<T> implements Callback<T> {
    private final SpinLock lock = new SpinLock();

    // Under the lock until the outcome is decided, and constant afterwards.
    private boolean decided;
    private boolean withdrawn;
    private @Nullable Job job;
    private @Nullable Runnable onCancel;
    private @Nullable T value;
    private @Nullable Throwable failure;

    /** Only the job's owner touches it. */
    private @Nullable Throwable fromOnCancel;

    /** If the starter throws, nobody will wait, so the callback must refuse whatever comes later. */
    public <E extends Throwable> void start(Starter<T, E> starter) throws E {
        try {
            starter.start(this);
        } catch (Throwable thrown) {
            if (!fail(thrown) && failure != null) {
                Failures.merge(thrown, failure);
            }
            throw thrown;
        }
    }

    @Override
    public boolean resume(T result) {
        return decide(result, null);
    }

    @Override
    public boolean fail(Throwable thrown) {
        return decide(null, Objects.requireNonNull(thrown, "failure"));
    }

    private boolean decide(@Nullable T result, @Nullable Throwable thrown) {
        Headroom.toSignal();
        lock.lock();
        boolean first = !decided;
        Job parked = job;
        if (first) {
            decided = true;
            value = result;
            failure = thrown;
            job = null;
            onCancel = null;
        }
        lock.unlock();
        if (parked != null) {
            parked.resume();
        }
        return first;
    }

    @Override
    public void onCancel(Runnable action) {
        Objects.requireNonNull(action, "action");
        lock.lock();
        boolean now = withdrawn;
        if (!decided) {
            onCancel = action;
        }
        lock.unlock();
        if (now) {
            action.run();
        }
    }

    @Override
    public void register(Job waiter) {
        lock.lock();
        boolean early = decided;
        job = early ? null : waiter;
        lock.unlock();
        if (early) {
            waiter.resume();
        }
    }

    @Override
    public boolean withdraw() {
        lock.lock();
        boolean first = !decided;
        Runnable action = onCancel;
        decided = true;
        withdrawn = first;
        job = null;
        onCancel = null;
        lock.unlock();
        if (action != null) {
            try {
                action.run();
            } catch (Throwable thrown) {
                fromOnCancel = thrown;
            }
        }
        return first;
    }

    @Override
    protected boolean abandon() {
        withdraw();
        if (fromOnCancel != null) {
            Uncaught.report(fromOnCancel);
        }
        return false;
    }

    @Override
    protected Cancelled cancelled() {
        Cancelled cancelled = new Cancelled();
        if (fromOnCancel != null) {
            cancelled.addSuppressed(fromOnCancel);
        }
        return cancelled;
    }

    @Override
    @SuppressWarnings("NullAway")
    protected T result() {
        if (failure != null) {
            throw Failures.propagate(failure);
        }
        return value;
    }

    @Override
    protected boolean withdrawRunsUserCode() {
        return true;
    }

    @Override
    public Reach reach(Environment environment) {
        return Reach.OUTSIDE;
    }

    @Override
    public String toString() {
        return "a callback";
    }
}
