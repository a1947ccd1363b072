package dev.weft.internal.stream.chain;

import dev.weft.Cancelled;
import dev.weft.Suspends;
import dev.weft.internal.job.Failures;
import dev.weft.internal.job.Job;
import dev.weft.runtime.Strand;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Says that an operator wants no more elements. It travels upstream as the result of a push, and comes back as the
 * result of the run. Each run of such an operator has its own, by which it tells its own stop from that of a later
 * operator.
 */
public class Stop implements Rest {
    /** Whether cancellation cut the last element's consumer short. */
    private boolean interrupted;

    @Override
    @Suspends
    public final Stop run() {
        return this;
    }

    /**
     * Stops once the last element's push is finished. That holds even if the push is cancelled, since the cause may be
     * a timeout that a source's body put around its yield, and such a body would otherwise go on.
     */
    final Rest after(@Nullable Rest lastPush) {
        if (lastPush == null || lastPush instanceof Stop) {
            return lastPush == null ? this : lastPush;
        }
        return () -> {
            try {
                return Objects.requireNonNullElse(Rest.finish(lastPush), this);
            } catch (Cancelled cancelled) {
                if (Failures.absorb(cancelled) != null) {
                    throw cancelled;
                }
                interrupted = true;
                return this;
            }
        };
    }

    /** Takes the outcome of the run upstream, and turns this stop into an ordinary end. */
    public final @Nullable Rest absorb(@Nullable Rest run) {
        if (run == null || run instanceof Stop) {
            return run == this ? null : run;
        }
        return () -> {
            Stop stop = Rest.finish(run);
            if (interrupted) {
                Job.checkpoint(Strand.current());
            }
            return stop == this ? null : stop;
        };
    }
}
