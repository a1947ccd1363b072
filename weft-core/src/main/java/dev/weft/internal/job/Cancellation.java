package dev.weft.internal.job;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Spreads a cancellation down the tree of jobs and regions, in constant stack. It marks them all before it wakes any, so
 * that what one does while unwinding seldom looks like a failure to the next.
 */
public final class Cancellation {
    private final List<Job> reached = new ArrayList<>();

    private Cancellation() {}

    public static void cancel(Job job) {
        Cancellation cancellation = new Cancellation();
        cancellation.reached.add(job);
        cancellation.spread(null, Job::poke);
    }

    public static void cancel(Region region) {
        cancel(region, Job::poke);
    }

    /** Cancels a region, and gives each job that it reached to {@code poke} once they are all marked. */
    static void cancel(Region region, Consumer<Job> poke) {
        Cancellation cancellation = new Cancellation();
        cancellation.markInwards(region);
        cancellation.spread(region.owner, poke);
    }

    private void spread(@Nullable Job owner, Consumer<Job> poke) {
        for (int i = 0; i < reached.size(); i++) {
            Job job = reached.get(i);
            Region outermost = job.set(Parking.CANCELLED) ? job.region : null;
            while (outermost != null && outermost.outer != null) {
                outermost = outermost.outer;
            }
            if (outermost != null && !outermost.shields) {
                markInwards(outermost);
            }
        }
        if (owner != null) {
            poke.accept(owner);
        }
        reached.forEach(poke);
    }

    /** Stops at a region that is marked already: whoever marked that one sees to the rest. */
    private void markInwards(Region first) {
        for (Region region = first;
                region != null && !region.shields && region.markCancelled();
                region = region.inner) {
            region.addJobsTo(reached);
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
