package dev.weft.internal.job;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of one job's code that can be cancelled by itself: a scope, a timeout or a shield. A job's regions nest, and
 * {@link Cancellation} marks every one that it reaches, so a job need only look at its innermost.
 */
public class Region {
    private static final AtomicIntegerFieldUpdater<Region> CANCELLED =
            AtomicIntegerFieldUpdater.newUpdater(Region.class, "cancelled");

    /** Null for a scope that an object owns. */
    public final @Nullable Job owner;

    public final @Nullable Region outer;

    /** Whether cancellation from outside stops here. */
    public final boolean shields;

    /** Written by the owner. */
    volatile @Nullable Region inner;

    private final byte depth;
    private volatile int cancelled;

    public Region(@Nullable Job owner, boolean shields) {
        this.owner = owner;
        this.outer = owner == null ? null : owner.region;
        this.shields = shields;
        this.depth = (byte) (outer == null ? 1 : outer.depth % Pause.UNWIND_INTERVAL + 1);
    }

    public final boolean isCancelled() {
        return cancelled != 0;
    }

    /** Returns true if this call was the first. */
    public final boolean markCancelled() {
        return CANCELLED.compareAndSet(this, 0, 1);
    }

    /**
     * Makes this the job's innermost region. A concurrent cancellation cannot be missed: the canceller marks the outer
     * region and then reads {@code inner}, while this writes {@code inner} and then reads the mark.
     */
    public final void enter(Job job) {
        if (outer != null) {
            outer.inner = this;
        }
        job.region = this;
        if (!shields && (outer == null ? job.has(Parking.CANCELLED) : outer.isCancelled())) {
            cancelled = 1;
        }
    }

    public final void exit(Job job) {
        job.region = outer;
        if (outer != null) {
            outer.inner = null;
        }
    }

    /** Whether the owner should pause for {@link Pause#UNWIND} on entry, so that nesting cannot overflow the stack. */
    public final boolean isDeep() {
        return depth == Pause.UNWIND_INTERVAL;
    }

    /** Whether a {@code Cancelled} that reaches the end of this region is its own, to absorb. */
    public final boolean ownsCancellation(Job job) {
        return isCancelled() && !Cancellation.isComingFor(job, outer);
    }
}
