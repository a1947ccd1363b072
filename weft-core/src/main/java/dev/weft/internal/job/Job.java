package dev.weft.internal.job;

import dev.weft.Cancelled;
import dev.weft.Suspends;
import dev.weft.internal.pool.SharedPools;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.PlainStrand;
import dev.weft.runtime.Strand;
import org.jspecify.annotations.Nullable;

/**
 * A strand that can wait: a {@code TaskJob}, which a dispatcher runs, or a {@link ThreadJob}, which stands in for a
 * thread. Every waiting operation has the same shape:
 *
 * <pre>
 * Job job = Job.checkpoint(Strand.current());          // throws if cancelled; nothing has happened yet
 * if (it can be done now) return job.ready(result);
 * return job.park(wait);
 * </pre>
 */
@Direct
public abstract class Job extends Parking {
    public Context context;

    /** The innermost scope, timeout or shield that the job is in. Only the job writes it. */
    public volatile @Nullable Region region;

    /** Why the dispatcher refused the job, until a waiting operation outside any shield has thrown it. */
    protected @Nullable Throwable rejection;

    /** How many calls of {@code Source.Out.yieldAll(Source)} the job is in, modulo 256. */
    public byte sourceDepth;

    /** How many more operations may succeed without waiting before others get a turn. */
    private byte budget;

    protected Job(Context context, int state) {
        super(state);
        this.context = context;
    }

    /** The job of the running strand. Throws if that strand may not wait. */
    public static Job of(Strand strand) {
        if (strand instanceof Job job) {
            return job;
        }
        if (strand instanceof PlainStrand plain) {
            return ThreadJob.of(plain);
        }
        throw new IllegalStateException(
                "A generator or Coroutine has no scheduler, so it cannot wait. For a sequence that"
                        + " waits, use Source; for work that waits, launch it in a Scope");
    }

    /** The job of the running strand. Throws if that strand may not wait, or if the job is cancelled. */
    public static Job checkpoint(Strand strand) {
        Job job = of(strand);
        job.check();
        return job;
    }

    /** The scope that this job is a child of, or null if it is not a task. */
    protected @Nullable Region parentScope() {
        return null;
    }

    /** Whether a dispatcher is running this job, so that pausing it would let others run. */
    protected boolean canGiveWay() {
        return false;
    }

    /** Throws if the job is cancelled, or if its dispatcher has refused it. */
    public final void check() {
        Throwable refused = rejection;
        if (refused != null && !isShielded()) {
            rejection = null;
            throw Failures.propagate(refused);
        }
        if (isCancelled()) {
            throw new Cancelled();
        }
    }

    private boolean isShielded() {
        Region each = region;
        while (each != null && !each.shields) {
            each = each.outer;
        }
        return each != null;
    }

    @Override
    public final boolean isCancelled() {
        Region innermost = region;
        return innermost == null ? has(CANCELLED) : innermost.isCancelled();
    }

    /** Waits, and returns the wait's result. If the job is cancelled, now or later, the wait is asked to withdraw. */
    @Suspends
    @Frameless
    @SuppressWarnings({"unchecked", "NullAway"})
    public final <R extends @Nullable Object> R park(Wait<R> wait) {
        beginWait(wait);
        if (this instanceof ThreadJob thread) {
            return (R) thread.block(wait);
        }
        unwinding = true;
        return null;
    }

    /** Returns the result of an operation that did not have to wait; now and then, only after others have had a turn. */
    @Suspends
    @Frameless
    public final <R extends @Nullable Object> R ready(R result) {
        if (isSpent() && !(this instanceof ThreadJob)) {
            value = result;
            unwinding = true;
        }
        return result;
    }

    /** Counts one operation against the turn's budget. Returns true if the job should now let others run. */
    protected final boolean isSpent() {
        return --budget <= 0;
    }

    /**
     * Takes half of the turn's budget for a tick of the preemption clock, and returns true if none is left. One tick is
     * not enough to end a turn, since it may have come just as the turn began.
     */
    final boolean isSpentByTick() {
        budget = (byte) Math.max(0, budget - (Byte.MAX_VALUE + 1) / 2);
        return budget == 0;
    }

    /** Gives the job the budget for a new turn. */
    protected final void refill() {
        budget = context.environment().budget();
    }

    /**
     * Prepares to go on in {@code io()}, after the job's dispatcher has refused it. The suspension point will throw the
     * reason; but if its wait has a result that must not be lost, the next waiting operation will.
     *
     * @param unstarted whether the job is a task that has yet to have a turn, and so fails at once
     */
    protected final void recoverFromRejection(Throwable reason, boolean unstarted) {
        Wait<?> wait = waiting;
        if (unstarted || (wait != null && !wait.commits())) {
            waiting = null;
            failure = Failures.wrap(reason);
        } else {
            rejection = reason;
        }
        context = context.on(SharedPools.io());
    }
}
