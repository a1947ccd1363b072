package dev.weft.internal.stream.chain;

import dev.weft.Suspends;
import dev.weft.runtime.Frameless;
import dev.weft.runtime.Strand;
import org.jspecify.annotations.Nullable;

/**
 * What is left to do of a push or a run that could not be finished in plain code. Null stands for nothing left, and a
 * sink may use one object for all its pushes.
 *
 * <p>The strand may be unwinding already; see {@link Suspension}. So plain code that is given a rest may only wrap it
 * and return it, and suspending code must {@link #finish} it before it makes any other suspending call, or returns.
 */
public interface Rest {
    /** Stands for a suspending call that has left the strand unwinding, and whose result will be the stop, if any. */
    Rest SUSPENDED = () -> null;

    /** What is left of a suspending call that plain code has made on a strand. */
    static @Nullable Rest after(@Nullable Stop result, Strand strand) {
        return strand.unwinding ? SUSPENDED : result;
    }

    /** Does the work. Returns the {@link Stop} that it came to, or null if more elements are wanted. */
    @Suspends
    @Nullable
    Stop run() throws Throwable;

    /** Runs what a push or a start returned. Cancellation ends any wait in it. */
    @Suspends
    @Frameless
    static @Nullable Stop finish(@Nullable Rest rest) throws Throwable {
        if (rest == null || rest == SUSPENDED) {
            return null;
        }
        // The branches do the same, but a call to a known class passes the strand without the carrier.
        if (rest instanceof Stop stop) {
            return stop;
        }
        if (rest instanceof Suspension<?, ?> suspension) {
            return suspension.run();
        }
        if (rest instanceof Guard guard) {
            return guard.run();
        }
        return rest.run();
    }
}
