package dev.weft.internal.job;

import org.jspecify.annotations.Nullable;

/**
 * Spreads a cancellation down the tree of jobs and regions. It marks them all before it wakes any, so that what one does
 * while unwinding seldom looks like a failure to the next.
 *
 * <p>It takes constant stack and no memory, since cancelling is how a program gets rid of tasks that have filled the
 * heap. The scopes that it has marked form a ring through {@link ParentRegion#nextMarked}. The methods pass around the
 * last of those, or null while there is none.
 */
public final class Cancellation {
    private Cancellation() {}

    public static void cancel(Job job) {
        spread(markJob(job, null), job, false);
    }

    public static void cancel(Region region) {
        spread(markInwards(region, null), region.owner, false);
    }

    /** Cancels a region from a thread that must not run a user's code. */
    static void expire(Region region) {
        spread(markInwards(region, null), region.owner, true);
    }

    /** Marks a child of a scope in the ring, and the regions that it is in. Returns the ring's new last scope. */
    @SuppressWarnings("NullAway") // The ring only grows.
    public static ParentRegion mark(Job child, ParentRegion last) {
        return markJob(child, last);
    }

    private static @Nullable ParentRegion markJob(Job job, @Nullable ParentRegion last) {
        Region outermost = job.set(Parking.CANCELLED) ? job.region : null;
        while (outermost != null && outermost.outer != null) {
            outermost = outermost.outer;
        }
        return markInwards(outermost, last);
    }

    /** Stops at a region that is marked already: whoever marked that one sees to the rest. */
    private static @Nullable ParentRegion markInwards(@Nullable Region first, @Nullable ParentRegion lastSoFar) {
        ParentRegion last = lastSoFar;
        for (Region region = first;
                region != null && !region.shields && region.markCancelled();
                region = region.inner) {
            if (region instanceof ParentRegion scope) {
                if (last == null) {
                    scope.nextMarked = scope;
                } else {
                    scope.nextMarked = last.nextMarked;
                    last.nextMarked = scope;
                }
                last = scope;
            }
        }
        return last;
    }

    private static void spread(@Nullable ParentRegion last, @Nullable Job owner, boolean expired) {
        ParentRegion scope = last == null ? null : markDescendants(last);
        if (owner != null) {
            poke(owner, expired);
        }
        while (scope != null) {
            for (Job child = scope.nextChildToPoke(); child != null; child = scope.nextChildToPoke()) {
                poke(child, expired);
            }
            ParentRegion next = scope.nextMarked;
            scope.nextMarked = null;
            scope = next;
        }
    }

    /** Marks everything below the scopes of the ring. Then it opens the ring into a list, and returns the first. */
    @SuppressWarnings("NullAway") // A ring has no null links.
    private static ParentRegion markDescendants(ParentRegion lastSoFar) {
        ParentRegion first = lastSoFar.nextMarked;
        ParentRegion last = first.markChildren(lastSoFar);
        for (ParentRegion each = first.nextMarked; each != first; each = each.nextMarked) {
            last = each.markChildren(last);
        }
        last.nextMarked = null;
        return first;
    }

    private static void poke(Job job, boolean expired) {
        if (expired) {
            TimeoutCanceller.poke(job);
        } else {
            job.poke();
        }
    }

    /**
     * Whether code in {@code region} of {@code job} is cancelled, or about to be because a cancellation is still on its
     * way down from further up. This walks the tree, so it is for paths that have met a cancellation already.
     */
    public static boolean isComingFor(Job job, @Nullable Region region) {
        Job current = job;
        Region innermost = region;
        while (true) {
            for (Region each = innermost; each != null; each = each.outer) {
                if (each.isCancelled() || each.shields) {
                    return !each.shields;
                }
            }
            if (current == null || current.has(Parking.CANCELLED)) {
                return current != null;
            }
            innermost = current.parentScope();
            if (innermost == null) {
                return false;
            }
            current = innermost.owner;
        }
    }
}
