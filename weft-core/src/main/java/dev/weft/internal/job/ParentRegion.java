package dev.weft.internal.job;

import org.jspecify.annotations.Nullable;

/**
 * A region that has child jobs, which are cancelled along with it. Only the {@link Cancellation} that marked the region
 * uses these members, and none of them may allocate.
 */
public abstract class ParentRegion extends Region {
    /** The link in that cancellation's ring of regions. */
    @Nullable
    ParentRegion nextMarked;

    protected ParentRegion(@Nullable Job owner) {
        super(owner, false);
    }

    /** Calls {@link Cancellation#mark} for each child, passing each call's result to the next, and returns the last. */
    protected abstract ParentRegion markChildren(ParentRegion last);

    /** Returns the marked children that have not ended, one at each call and oldest first, and then null. */
    protected abstract @Nullable Job nextChildToPoke();
}
