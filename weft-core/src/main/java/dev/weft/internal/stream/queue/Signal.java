package dev.weft.internal.stream.queue;

import dev.weft.Suspends;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Reach;
import dev.weft.internal.job.Job;
import dev.weft.internal.job.Wait;
import dev.weft.internal.util.Handles;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Wakes the one job that waits for some condition. That job calls {@link #await} in a loop until the condition holds;
 * any other calls {@link #raise} after a volatile write that may have made it hold.
 *
 * <p>The signal stays raised until the waiter has run out of work and comes back. So while both sides are busy, raising
 * it is one read, and a whole batch of elements costs one wake-up.
 */
@Direct
public final class Signal extends Wait<@Nullable Void> {
    private static final VarHandle STATE = Handles.field(MethodHandles.lookup(), "state", Object.class);
    private static final Object RAISED = new Object();

    private final String description;
    private final Function<Environment, Reach> reach;

    /** Null, {@link #RAISED}, or the job that is parked here. */
    private volatile @Nullable Object state;

    /** Makes a signal that, like a channel, is most likely raised by another task. */
    public Signal(String description) {
        this(description, environment -> Reach.SHARED);
    }

    /**
     * Makes a signal.
     *
     * @param description what the waiter is waiting for, as a dump shows it
     * @param reach tells a simulation who could raise it
     */
    public Signal(String description, Function<Environment, Reach> reach) {
        this.description = description;
        this.reach = reach;
    }

    /** Any thread may call this, with no lock held. */
    public void raise() {
        if (state != RAISED && STATE.getAndSet(this, RAISED) instanceof Job waiter) {
            waiter.resume();
        }
    }

    /** Waits until the signal has been raised, and lowers it. Cancellation ends the wait. */
    @Suspends
    @Frameless
    public void await() {
        Job job = Job.checkpoint(Strand.current());
        if (state == RAISED) {
            state = null;
            job.<@Nullable Void>ready(null);
            return;
        }
        job.park(this);
    }

    @Override
    public void register(Job job) {
        if (!STATE.compareAndSet(this, (Object) null, (Object) job)) {
            job.resume();
        }
    }

    @Override
    public boolean withdraw() {
        return state instanceof Job waiter && STATE.compareAndSet(this, (Object) waiter, (Object) null);
    }

    @Override
    protected @Nullable Void result() {
        state = null;
        return null;
    }

    @Override
    public boolean commits() {
        return false;
    }

    @Override
    public boolean isPassive() {
        return reach(Environment.REAL) != Reach.OUTSIDE;
    }

    @Override
    public Reach reach(Environment environment) {
        return reach.apply(environment);
    }

    @Override
    public String toString() {
        return description;
    }
}
