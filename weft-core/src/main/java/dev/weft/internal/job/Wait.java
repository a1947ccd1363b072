package dev.weft.internal.job;

import dev.weft.Cancelled;
import dev.weft.internal.env.Environment;
import dev.weft.internal.env.Reach;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link Job} is parked on: {@code Awaitable} for Weft's own use, with no guard against misuse.
 *
 * <p>Exactly one of two things ends a wait: one call to {@link Job#resume}, which may come at any time once the wait is
 * visible to others, even before the job has parked; or {@link #withdraw} returning true. Only {@link #result} may throw.
 */
public abstract class Wait<T extends @Nullable Object> {
    /** Called once the stack has unwound. A wait that was published earlier, under some lock, has nothing to do. */
    public void register(Job job) {}

    /** Called on the job's own turn, after a resume. */
    protected abstract T result();

    /** The job is cancelled. Returns true if the wait had no effect, and nobody will call {@code resume}. */
    public boolean withdraw() {
        return false;
    }

    /**
     * The stack could not unwind, so this takes the place of {@link #register}. A wait that was published earlier takes
     * itself back. Returns true if it is too late for that, and so {@code resume} is called all the same.
     */
    protected boolean abandon() {
        return false;
    }

    /** What a withdrawn wait throws. */
    protected Cancelled cancelled() {
        return new Cancelled();
    }

    /** Whether the result is the only record of an effect, such as a lock taken, and so must reach the caller. */
    public boolean commits() {
        return true;
    }

    /** Whether {@link #withdraw} may run a user's code, which could be slow. */
    protected boolean withdrawRunsUserCode() {
        return false;
    }

    /**
     * The job is about to give up this wait, for a reason other than cancellation. A wait that cannot be withdrawn can
     * use this to hasten its end.
     */
    protected void cutShort(RuntimeException reason) {}

    /** Whether it waits for another job to act, and not for time, I/O or plain code. A deadlock consists of such waits. */
    public boolean isPassive() {
        return false;
    }

    /** Who could end this wait, as seen from a simulation. */
    public Reach reach(Environment environment) {
        return Reach.SHARED;
    }

    /** What the job is waiting for, such as "sleep". */
    @Override
    public abstract String toString();
}
