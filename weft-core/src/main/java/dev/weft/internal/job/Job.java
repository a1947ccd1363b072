package dev.weft.internal.job;

import dev.weft.Cancelled;
import dev.weft.Suspends;
import dev.weft.internal.env.StandInDispatcher;
import dev.weft.internal.local.TaskThreadLocals;
import dev.weft.internal.pool.LimitedExecutor;
import dev.weft.internal.pool.SharedPools;
import dev.weft.internal.util.Headroom;
import dev.weft.runtime.Direct;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.PlainStrand;
import dev.weft.runtime.Strand;
import java.util.Objects;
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

    private @Nullable JobExtras extras;

    /** How many calls of {@code Source.Out.yieldAll(Source)} the job is in, modulo 256. */
    public byte sourceDepth;

    /** How many more operations may succeed without waiting before others get a turn. */
    private byte budget;

    protected Job(Context context, int state) {
        super(state);
        this.context = context;
    }

    /** The job of the running strand; under a plain frame, that of the task below it. Throws if it may not wait. */
    public static Job of(Strand strand) {
        Headroom.toAcquire();
        if (strand instanceof Job job) {
            return job;
        }
        if (strand instanceof PlainStrand plain) {
            return ofPlainCall(plain);
        }
        throw new IllegalStateException(
                "A generator or Coroutine has no scheduler, so it cannot wait. For a sequence that"
                        + " waits, use Source; for work that waits, launch it in a Scope");
    }

    private static Job ofPlainCall(PlainStrand strand) {
        if (strand.guest instanceof ThreadJob own) {
            return own.noticeInterrupt();
        }
        ThreadState thread = ThreadState.current();
        if (thread.isNonBlocking()) {
            throw new IllegalStateException("Cannot wait under " + strand.caller()
                    + ": it is a plain frame, so the wait would block the thread \""
                    + Thread.currentThread().getName()
                    + "\", which must not block. In the suspending code that leads to it, wrap the call in"
                    + " Weft.on(Dispatchers.cpu(), …), or in Weft.blocking if it goes through a stackful generator");
        }
        thread.requireNoLockUnderLimit();
        // If the task is waiting, the call comes from a callback of that wait or from blocking code, and not its body.
        Job task = thread.running;
        return task != null && task.waiting == null ? task : ThreadJob.join(strand, thread);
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

    /** Throws if the job is cancelled, if its dispatcher has refused it, or if a lock that it holds forbids it to wait. */
    public final void check() {
        JobExtras rare = extras;
        if (rare != null) {
            requireFreeToWait();
            throwRejection(rare);
        }
        if (isCancelled()) {
            throw new Cancelled();
        }
    }

    private void throwRejection(JobExtras rare) {
        Throwable refused = rare.rejection;
        if (refused != null && !isShielded()) {
            rare.rejection = null;
            throw Failures.propagate(refused);
        }
    }

    /** Throws if the job holds a JDK lock on a thread that it cannot keep. */
    public final void requireFreeToWait() {
        HeldLock obstacle = lockOnNonBlockingThread();
        if (obstacle != null) {
            throw obstacle.cannotWait();
        }
    }

    private @Nullable HeldLock lockOnNonBlockingThread() {
        return holdsLocks() && ThreadState.current().isNonBlocking() ? newestLock() : null;
    }

    final boolean holdsLocks() {
        JobExtras rare = extras;
        return rare != null && HeldLock.anyIsHeld(rare);
    }

    final @Nullable HeldLock newestLock() {
        return extras == null ? null : HeldLock.newest(extras);
    }

    /** The job has ended, or must leave its thread whatever it holds. The locks stay with the thread. */
    protected final void forgetLocks() {
        for (HeldLock each = newestLock(); each != null; each = each.older()) {
            each.forget();
        }
    }

    final JobExtras extras() {
        if (extras == null) {
            extras = new JobExtras();
        }
        return extras;
    }

    /** Why the dispatcher refused the job, if no waiting operation has thrown that. */
    protected final @Nullable Throwable rejection() {
        return extras == null ? null : extras.rejection;
    }

    public final @Nullable TaskThreadLocals threadLocals() {
        return extras == null ? null : extras.threadLocals;
    }

    public final void setThreadLocals(@Nullable TaskThreadLocals threadLocals) {
        if (threadLocals != threadLocals()) {
            extras().threadLocals = threadLocals;
        }
    }

    final boolean isShielded() {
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

    /**
     * Whether a wait of this job, from code that runs on {@code strand}, must keep its thread: because a plain frame
     * cannot unwind, or because the job holds a JDK lock. Every operation that depends on that asks here.
     */
    public final boolean keepsThread(Strand strand) {
        return strand != this || holdsLocks();
    }

    /** The thread that the job's current wait keeps, or null if it keeps none. */
    public final @Nullable KeptThread keptThread() {
        return value instanceof KeptThread kept ? kept : null;
    }

    @Override
    public final void wake() {
        if (value instanceof KeptThread kept) {
            kept.wake();
        } else {
            continueSuspended();
        }
    }

    /** Has a job that suspended go on. The caller owns it, and gives it up. */
    protected abstract void continueSuspended();

    /** Waits, and returns the wait's result. If the job is cancelled, now or later, the wait is asked to withdraw. */
    @Suspends
    @Frameless
    @SuppressWarnings({"unchecked", "NullAway"})
    public final <R extends @Nullable Object> R park(Wait<R> wait) {
        if (keepsThread(Strand.current()) && (Strand.current() != this || !givesUpLocksFor(wait))) {
            if (wait == Pause.RETURN) {
                requireRightThread(Strand.current());
            }
            return (R) block(wait);
        }
        beginWait(wait);
        unwinding = true;
        return null;
    }

    /** The job cannot move to the dispatcher that it now belongs to. That matters only if the dispatcher confines its tasks. */
    private void requireRightThread(Strand strand) {
        if (this instanceof ThreadJob || ThreadState.current().canStandFor(context.executor())) {
            return;
        }
        throw strand instanceof PlainStrand plain
                ? new IllegalStateException("Cannot go back to another dispatcher under " + plain.caller()
                        + ", which is a plain frame. Mark that method @Suspends, or yield outside Weft.on")
                : Objects.requireNonNull(newestLock()).cannotMove();
    }

    /**
     * The wait for a scope's tasks follows no {@link #check}, and cannot be refused. If a lock forbids it, the scope fails,
     * and the job suspends all the same while those tasks unwind.
     */
    private boolean givesUpLocksFor(Wait<?> wait) {
        HeldLock obstacle = wait instanceof Pause ? null : lockOnNonBlockingThread();
        if (obstacle != null) {
            wait.cutShort(obstacle.cannotWait());
            forgetLocks();
        }
        return obstacle != null;
    }

    /** A job has no result to hold until its wait is over, so {@code value} holds the thread, and tasks stay small. */
    final @Nullable Object block(Wait<?> wait) {
        KeptThread kept;
        try {
            kept = new KeptThread(this, wait);
        } catch (OutOfMemoryError noRoom) {
            beginWait(wait);
            abandonSuspension();
            throw noRoom;
        }
        beginWait(wait);
        value = kept;
        kept.await();
        collect();
        if (value == kept) {
            value = null;
        }
        failure = kept.finish(failure);
        return takeObject();
    }

    /** Returns the result of an operation that did not have to wait; now and then, only after others have had a turn. */
    @Suspends
    @Frameless
    public final <R extends @Nullable Object> R ready(R result) {
        if (!isSpent()) {
            return result;
        }
        if (keepsThread(Strand.current())) {
            giveWayInSimulation();
        } else {
            value = result;
            unwinding = true;
        }
        return result;
    }

    /**
     * In production, a task that keeps its thread is not made to give way, since it would take up a thread meanwhile. The
     * kernel interleaves it with other tasks instead, unless a limit keeps them out, and a simulation must do the same.
     */
    private void giveWayInSimulation() {
        if (context.executor() instanceof StandInDispatcher standIn
                && !(standIn.dispatcher() instanceof LimitedExecutor)
                && !(this instanceof ThreadJob)
                && !ThreadState.current().isNonBlocking()) {
            block(Pause.YIELD);
            refill();
        } else {
            budget = Byte.MAX_VALUE;
        }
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
            extras().rejection = reason;
        }
        context = context.on(SharedPools.io());
    }
}
